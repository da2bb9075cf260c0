import type { StepSandbox } from '../../sandbox.js';
import type { FileChoice, Files } from '../files.js';

const MOVE_MISSING = `mkdir -p "$2"; for file in "$1"/*; do [ ! -e "$file" ] || [ -e "$2/\${file##*/}" ] || mv "$file" "$2"; done`;

const LINK_MISSING = `from=$1 to=$2; shift 2
for file in "$from"/*; do
  case $to/ in "$file"/*) continue ;; esac
  for skipped; do case \${file##*/} in $skipped) continue 2 ;; esac; done
  [ ! -e "$file" ] || [ -e "$to/\${file##*/}" ] || ln -s "$file" "$to"
done`;

/** With no field separators, the shell expands the pattern's stars and nothing else. */
const EXECUTABLES = 'IFS=; for path in $1; do [ ! -f "$path" ] || [ ! -x "$path" ] || echo "$path"; done';

const anyOf = (names: string[]): string[] => ['(', ...names.flatMap((name) => ['-o', '-name', name]).slice(1), ')'];

/** With the tools that every image has. */
export function shellFiles(sandbox: StepSandbox): Files {
  const run = (script: string, args: string[]): Promise<string> =>
    sandbox.run({ command: ['sh', '-ec', script, 'perfbot', ...args], env: {} });
  const shell = (script: string, ...args: string[]): Promise<string> => run(`exec >&4; ${script}`, args);
  /** It has no answer, so it can also run under the timer, which gives it no channel. */
  const act = async (script: string, ...args: string[]): Promise<void> => void (await run(script, args));

  /** `find` fails where `grep` finds nothing. */
  function find({ under = '.', names, skipped = [] }: FileChoice, action: string[]): Promise<string> {
    const pruning = skipped.length > 0 ? [...anyOf(skipped), '-prune', '-o'] : [];
    const tests = [...pruning, '-type', 'f', ...anyOf(names)];
    return shell('cd "$1"; shift; find . -mindepth 1 "$@" || true', under, ...tests, ...action);
  }
  const grep = (flags: string, { source }: RegExp): string[] => ['-exec', 'grep', flags, '-e', source, '{}', '+'];

  return {
    read: (path) => shell('[ ! -f "$1" ] || cat "$1"', path),
    take: (path) => shell('touch "$1"; cat "$1"; rm "$1"', path),
    write: (path, text) => act('printf %s "$2" > "$1"', path, text),
    makeFolder: (to, from = '') => act('rm -rf "$1"; mkdir -p "$1"; [ -z "$2" ] || cp -R "$2/." "$1"', to, from),
    move: (from, to) => act('mkdir -p "$(dirname "$2")"; mv "$1" "$2"', from, to),
    moveMissing: (from, to) => act(MOVE_MISSING, from, to),
    linkMissing: (from, to, skipped) => act(LINK_MISSING, from, to, ...skipped),
    keepOnly: (name) => act('find . -mindepth 1 -maxdepth 1 ! -name "$1" -exec rm -rf {} +', name),
    find: async (choice) => ((await find(choice, ['-print0'])).match(/(?<=(^|\0)\.\/)[^\0]+/g) ?? []).sort(),
    async search(choice, pattern) {
      const lines = (await find(choice, grep('-aHZE', pattern))).matchAll(/^\.\/([^\0]+)\0(.*)/gm);
      return [...lines].map(([, path = '', line = '']) => ({ path, line }));
    },
    contain: async (choice, pattern) => (await find(choice, grep('-alE', pattern))) !== '',
    executables: async (pattern) => (await shell(EXECUTABLES, pattern)).split('\n').filter(Boolean),
  };
}
