/** `place` is the file and line of the compiler's first error, where that is not in the snippet. */
export function compileFailure(place: string | undefined): string {
  return place ? `The repository's code doesn't compile, at ${place}.` : "The snippet doesn't compile.";
}
