// The harnesses that run by themselves: how each lists its benchmarks, and is asked for some.

export interface WholeLaunches {
  /** Its format's too. */
  name: string;
  /** It follows "because". */
  reason: string;
  /** A shell script that prints the list. `$0` is a script that starts the program. */
  list: string;
  /** As the format names them. */
  namesIn(listing: string): string[];
  arguments: string[];
  choose(names: string[]): string[];
}

const escaped = (name: string): string => name.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&');
const namesIn = (listing: string): string[] =>
  [...listing.matchAll(/^(.+): bench(?:mark)?$/gm)].map(([, name = '']) => name);

export const LIBTEST: WholeLaunches = {
  name: 'libtest',
  reason: "it doesn't compile with perfbot's stand-in for the crate test",
  list: 'sh "$0" --list --bench',
  namesIn,
  arguments: ['--bench'],
  choose: (names) => ['--exact', '--', ...names],
};

export const CRITERION: WholeLaunches = {
  name: 'criterion',
  reason: "perfbot's runner doesn't compile with this release of criterion or of Rust",
  list: 'sh "$0" --list --bench',
  namesIn,
  arguments: ['--bench', '--noplot', '--warm-up-time', '1', '--measurement-time', '1', '--nresamples', '1001'],
  choose: (names) => [`^(?:${names.map(escaped).join('|')})$`],
};

function leavesOf(tree: string): string[] {
  const path: string[] = [];
  const names = [...tree.matchAll(/^([│ ]*)[├╰]─ (.*)/gm)].map(([, trunk = '', name = '']) => {
    path.splice(trunk.length / 3, path.length, name.trim());
    return path.join('/');
  });
  return names.filter((name, index) => !names[index + 1]?.startsWith(`${name}/`) && !name.endsWith('(ignored)'));
}

export const DIVAN: WholeLaunches = {
  name: 'divan',
  reason: 'divan picks its own numbers of calls',
  // Only the list that newer releases make for nextest has the arguments.
  list: 'NEXTEST=1 sh "$0" --list --format terse 2> /dev/null || sh "$0" --list',
  // A path's parts are joined as a type's own are, within its brackets.
  namesIn: (listing) => [
    ...namesIn(listing).map((name) =>
      name
        .split(/::(?![^<]*>)/)
        .slice(1)
        .join('/'),
    ),
    ...leavesOf(listing),
  ],
  // Its usual hundred samples may be over in a millisecond.
  arguments: ['--bench', '--min-time', '0.1'],
  choose: (names) => [
    `^[^:]+::(?:${names.map((name) => escaped(name).replaceAll('/', '(?:::|/)')).join('|')})(?:::|$)`,
  ],
};
