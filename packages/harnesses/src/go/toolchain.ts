import { firstVersion, inRange, type Pin, type Tool, under, versionPin } from '../toolchain.js';

interface ModulePin extends Pin {
  oldest?: string;
}

const oldestOf = (text: string): string | undefined => /^[ \t]*go[ \t]+(\d+\.\d+(?:\.\d+)?)/m.exec(text)?.[1];

function toolchainPin(text: string): ModulePin | null {
  const pin = versionPin(/^[ \t]*toolchain[ \t]+go(\d[\w.]*)/m.exec(text)?.[1] ?? '');
  return pin && { ...pin, oldest: oldestOf(text) };
}

/** The `go` line names the oldest release that may build the module, and not the one that its users have. */
function minimumPin(text: string): ModulePin | null {
  const oldest = oldestOf(text);
  if (!oldest) return null;
  return {
    version: `${oldest} or later`,
    tag: oldest.split('.', 2).join('.'),
    oldest,
    choose: (installed) => inRange(installed, `>=${oldest}`),
  };
}

export const GO: Tool = {
  name: 'Go',
  programs: ['go'],
  plugins: ['go', 'golang'],
  pinFiles: {
    '.go-version': (text) => versionPin(firstVersion(text)),
    'go.work': toolchainPin,
    'go.mod': toolchainPin,
  },
  required: { file: 'go.mod', read: minimumPin },
  search: {
    defaultHome: 'GOTOOLCHAIN=local go env GOROOT',
    homes: [
      '"$HOME"/sdk/go*',
      '"$(go env GOMODCACHE)"/golang.org/toolchain@*',
      '"$HOME"/.goenv/versions/*',
      '/usr/lib/go-*',
      '/usr/local/go',
      under('ASDF_DATA_DIR', '$HOME/.asdf', 'installs/golang/*/go'),
      '"$RUNNER_TOOL_CACHE"/go/*/*',
    ],
    describe: 'GOTOOLCHAIN=local "$home/bin/go" version',
  },
  // One that is too old to build the module at all is left to fetch its successor, as it does for the user.
  variables: (installation, { oldest = '1' }: ModulePin) => ({
    GOROOT: installation.home,
    GOTOOLCHAIN: inRange([installation], `>=${oldest}`).length > 0 ? 'local' : 'auto',
  }),
  images: (tag) => [`golang:${tag}`],
};
