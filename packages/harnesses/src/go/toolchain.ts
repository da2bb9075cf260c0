import { firstVersion, inRange, type Pin, type Tool, under, versionPin } from '../toolchain.js';

interface ModulePin extends Pin {
  oldest?: string;
}

/** The `toolchain` line names a version. The `go` line names the oldest that will do, and its release is preferred. */
function modulePin(text: string): ModulePin | null {
  const [, oldest, release] = /^[ \t]*go[ \t]+((\d+\.\d+)(?:\.\d+)?)/m.exec(text) ?? [];
  const toolchain = versionPin(/^[ \t]*toolchain[ \t]+go(\d[\w.]*)/m.exec(text)?.[1] ?? '');
  if (toolchain) return { ...toolchain, oldest };
  if (!oldest || !release) return null;
  return {
    version: `${oldest} or later`,
    tag: release,
    oldest,
    choose: (installed) => [...inRange(installed, `~${oldest}`), ...inRange(installed, `>=${oldest}`)],
  };
}

export const GO: Tool = {
  name: 'Go',
  programs: ['go'],
  plugins: ['go', 'golang'],
  pinFiles: { '.go-version': (text) => versionPin(firstVersion(text)), 'go.work': modulePin, 'go.mod': modulePin },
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
