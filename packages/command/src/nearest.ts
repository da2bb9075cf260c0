/** No known word is near anything longer, and the cost grows with the length. */
const LONGEST_COMPARED = 40;
const CUT_SHORT_EDITS = 0.9;

/** The candidate that is the fewest edits from a word in lower case, ignoring its dashes and case. The first wins a tie. */
export function nearest(word: string, candidates: readonly string[]): { candidate: string; edits: number } {
  const typed = word.slice(0, LONGEST_COMPARED);
  let best = { candidate: '', edits: Number.POSITIVE_INFINITY };
  for (const candidate of candidates) {
    const known = candidate.replace(/^-+/, '').toLowerCase();
    // A word cut short, such as `graviton` or `cascade`, is nearer than one that needs other letters.
    const isCutShort = typed.length > 2 && typed !== known && known.startsWith(typed);
    const edits = isCutShort ? CUT_SHORT_EDITS : editDistance(typed, known);
    if (edits < best.edits) best = { candidate, edits };
  }
  return best;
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
        swapped ? (twoUp[column - 2] ?? 0) + 1 : Number.POSITIVE_INFINITY,
      );
    }
    [twoUp, above] = [above, current];
  }
  return above[to.length] ?? 0;
}
