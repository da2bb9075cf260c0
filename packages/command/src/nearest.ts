/** No known word is near anything longer, and the cost grows with the length. */
const LONGEST_COMPARED = 60;
/** How long a word must be for one, two and three edits to be a slip. */
const LENGTHS_FOR_EDITS = [3, 7, 11];
const LENGTHS_FOR_EDITS_AT_START = [6, 12];
const CUT_SHORT_EDITS = 0.9;
/** `amr` is `arm` before it is `amd`. */
const SWAP_EDITS = 0.95;

/** The candidate that a word is probably a slip for, whatever its case and leading dashes. The first wins a tie. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (word.length > LONGEST_COMPARED) return undefined;
  const bare = (text: string): string => text.replace(/^-+/, '').toLowerCase();
  let best: string | undefined;
  let fewest = Number.POSITIVE_INFINITY;
  for (const candidate of candidates) {
    const edits = editsIfNear(bare(word), bare(candidate));
    if (edits < fewest) [best, fewest] = [candidate, edits];
  }
  return best;
}

function editsIfNear(typed: string, known: string): number {
  // A word cut short, such as `graviton` or `cascade`, is nearer than one that needs other letters.
  const isCutShort = typed.length > 2 && typed.length >= known.length / 2 && known.startsWith(typed);
  if (isCutShort) return typed === known ? 0 : CUT_SHORT_EDITS;
  // A slip seldom changes how a word starts: `trace` is no slip for `grace`.
  const startsAlike = known.slice(0, 2).includes(typed.charAt(0)) || typed.slice(0, 2).includes(known.charAt(0));
  const length = Math.max(typed.length, known.length);
  const allowed = (startsAlike ? LENGTHS_FOR_EDITS : LENGTHS_FOR_EDITS_AT_START).filter(
    (least) => length >= least,
  ).length;
  const edits = Math.abs(typed.length - known.length) > allowed ? Number.NaN : editDistance(typed, known);
  return edits <= allowed ? edits : Number.POSITIVE_INFINITY;
}

/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(from: string, to: string): number {
  let twoUp: number[] = [];
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const swapped = row > 1 && column > 1 && from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      current[column] = Math.min(
        (above[column] ?? 0) + 1,
        (current[column - 1] ?? 0) + 1,
        (above[column - 1] ?? 0) + (from[row - 1] === to[column - 1] ? 0 : 1),
        swapped ? (twoUp[column - 2] ?? 0) + SWAP_EDITS : Number.POSITIVE_INFINITY,
      );
    }
    [twoUp, above] = [above, current];
  }
  return above[to.length] ?? 0;
}
