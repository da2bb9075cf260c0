import { firstVersion, type Installation, inRange, type Pin, type Tool, under, versionPin } from '../toolchain.js';

interface ModulePin extends Pin {
  oldest?: string;
}

const oldestOf = (text: string): string | undefined => /^[ \t]*go[ \t]+(\d+\.\d+(?:\.\d+)?)/m.exec(text)?.[1];

/** Go builds what an earlier release did, so a later one can stand in, and after those any that the `go` line allows. */
function releasePin(written: string, oldest?: string): ModulePin | null {
  const pin = versionPin(written);
  if (!pin) return null;
  const substitutes = (installed: Installation[]): Installation[] =>
    [pin.tag, oldest].flatMap((least) => (least ? inRange(installed, `>=${least}`) : []));
  return { ...pin, oldest, substitutes };
}

const toolchainPin = (text: string): ModulePin | null =>
  releasePin(/^[ \t]*toolchain[ \t]+go(\d[\w.]*)/m.exec(text)?.[1] ?? '', oldestOf(text));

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
  pinOf: releasePin,
  pinFiles: {
    '.go-version': (text) => releasePin(firstVersion(text)),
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
