// The last build step of packages/sandbox. Windows's layer calls the system through koffi, whose native part goes into `dist`.
// So it reaches Windows with the Action, and from a server on Linux, where npm would install only Linux's.
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const koffi = dirname(createRequire(import.meta.url).resolve('koffi'));
const folder = 'dist/system/windows/koffi';

cpSync(join(koffi, 'LICENSE.txt'), join(folder, 'LICENSE.txt'));
for (const architecture of ['x64', 'arm64'])
  cpSync(join(koffi, `build/koffi/win32_${architecture}/koffi.node`), join(folder, `${architecture}.node`));
