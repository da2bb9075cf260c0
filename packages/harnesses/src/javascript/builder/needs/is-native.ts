import { existsSync } from 'node:fs';
import { join } from '../../runner/system/paths.js';
import { BUILD_SCRIPTS, commandsOf, INSTALL_SCRIPTS, PACK_SCRIPTS } from '../build-scripts.js';
import type { Package } from '../packages.js';

const BUILD_FILES = ['binding.gyp', 'Cargo.toml', 'CMakeLists.txt'];
const COMPILERS = /^(node-gyp|prebuildify|cmake(-js)?|cargo|napi|neon|wasm-pack|em(cc|\+\+|c?make)|asc|zig)(\s|$)/;

/** Whether it builds an addon or WebAssembly, whose source no import leads to. */
export const isNative = ({ dir, manifest: { scripts = {} } }: Package): boolean =>
  ['.', 'src', 'native'].some((folder) => BUILD_FILES.some((name) => existsSync(join(dir, folder, name)))) ||
  commandsOf(scripts, [...BUILD_SCRIPTS, ...INSTALL_SCRIPTS, ...PACK_SCRIPTS]).some((one) => COMPILERS.test(one));
