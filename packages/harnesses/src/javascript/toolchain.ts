import semver from 'semver';
import { firstVersion, type Pin, type Tool, under, versionPin } from '../toolchain.js';
import { MANAGER_BIN, MANAGER_TOOL, pinnedManager, RUNNING_VARIABLES } from './builder/manager-pin.js';
import type { Manifest } from './builder/packages.js';

const SUPPORTED = '>=18';
/** The names of the long-term releases, which are the even ones from 4 on. */
const CODE_NAMES = 'argon boron carbon dubnium erbium fermium gallium hydrogen iron jod krypton lithium'.split(' ');
const majorOf = (index: number): number => 4 + 2 * index;

function nodePin(written: string): Pin | null {
  const version = written.toLowerCase();
  if (['node', 'stable', 'current'].includes(version)) return versionPin('latest');
  const named = CODE_NAMES.indexOf(version.replace(/^lts[/-]/, ''));
  if (named >= 0) return versionPin(String(majorOf(named)));
  if (!/^lts(\/\*|\/latest|-latest)?$/.test(version)) return versionPin(written);
  const anyLongTerm = versionPin(CODE_NAMES.map((_, index) => majorOf(index)).join(' || '));
  return anyLongTerm && { ...anyLongTerm, version: 'lts/*', tag: 'lts' };
}

function manifestPin(text: string): Pin | null {
  const { volta, devEngines }: Manifest = JSON.parse(text);
  const runtime = [devEngines?.runtime].flat().find((one) => one?.name === 'node');
  return nodePin(volta?.node ?? runtime?.version ?? '');
}

/** A range that every supported version meets asks for nothing, and one that none meets is a relic. */
function enginesPin(text: string): Pin | null {
  const { engines }: Manifest = JSON.parse(text);
  const range = semver.validRange(engines?.node ?? '*');
  if (!range || semver.subset(SUPPORTED, range) || !semver.intersects(SUPPORTED, range)) return null;
  const pin = versionPin(engines?.node ?? '');
  const longTerm = CODE_NAMES.map((_, index) => majorOf(index)).find(
    (major) => major >= 18 && semver.intersects(`${major}`, range),
  );
  return pin && { ...pin, tag: longTerm ? String(longTerm) : pin.tag };
}

const NODE: Tool = {
  name: 'Node',
  programs: ['node', 'npm', 'npx', 'pnpm', 'yarn'],
  plugins: ['node', 'nodejs'],
  pinFiles: {
    '.nvmrc': (text) => nodePin(firstVersion(text.replace(/^[\w-]+ *=.*/gm, ''))),
    '.node-version': (text) => nodePin(firstVersion(text)),
    'package.json': manifestPin,
  },
  required: { file: 'package.json', read: enginesPin },
  pinOf: nodePin,
  search: {
    homes: [
      under('NVM_DIR', '$HOME/.nvm', 'versions/node/*'),
      under('FNM_DIR', '$HOME/.fnm', 'node-versions/*/installation'),
      under('XDG_DATA_HOME', '$HOME/.local/share', 'fnm/node-versions/*/installation'),
      under('VOLTA_HOME', '$HOME/.volta', 'tools/image/node/*'),
      under('NODENV_ROOT', '$HOME/.nodenv', 'versions/*'),
      under('N_PREFIX', '/usr/local', 'n/versions/node/*'),
      '"$RUNNER_TOOL_CACHE"/node/*/*',
    ],
    windows: {
      homes: [
        '%NVM_HOME%/v*',
        '%FNM_DIR%/node-versions/*/installation',
        '%APPDATA%/fnm/node-versions/*/installation',
        '%LOCALAPPDATA%/Volta/tools/image/node/*',
        '%RUNNER_TOOL_CACHE%/node/*/*',
      ],
    },
  },
  supported: SUPPORTED,
  images: (tag) => [`node:${tag}-bookworm`, `node:${tag}`],
};

const PACKAGE_MANAGER: Tool = {
  name: MANAGER_TOOL,
  programs: ['npm'],
  plugins: [],
  pinFiles: {
    'package.json': (text) => {
      const pin = pinnedManager(JSON.parse(text), 'npm');
      return pin && { version: `${pin.name}@${pin.version}`, choose: () => [], tag: null };
    },
  },
  installedAt: MANAGER_BIN,
  installedWith: RUNNING_VARIABLES,
};

export const NODE_TOOLCHAIN = [NODE, PACKAGE_MANAGER];
