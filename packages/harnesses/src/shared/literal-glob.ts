/** A glob for just this path. The configuration has no backslashes, so what brackets can't hold becomes `?`. */
export function literalGlob(path: string): string {
  return path.replace(/^!|[\\"\]]|[*?[{}]/g, (character) => ('*?[{}'.includes(character) ? `[${character}]` : '?'));
}
