import { firstVersion, inRange, type Pin, type Tool, under, versionPin } from '@perfbot/harness';

/** The `toolchain` line names a version. The `go` line names the oldest that will do, and its release is preferred. */
function modulePin(text: string): Pin | null {
  const toolchain = /^\s*toolchain\s+go(\d[\w.]*)/m.exec(text)?.[1];
  if (toolchain) return versionPin(toolchain);
  const [, oldest, release] = /^\s*go\s+((\d+\.\d+)(?:\.\d+)?)/m.exec(text) ?? [];
  if (!oldest || !release) return null;
  return {
    version: `${oldest} or later`,
    tag: release,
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
  variables: (installation, pin) => ({
    GOROOT: installation.home,
    GOTOOLCHAIN: pin.version.endsWith('later') && pin.choose([installation]).length === 0 ? 'auto' : 'local',
  }),
  images: (tag) => [`golang:${tag}`],
};
