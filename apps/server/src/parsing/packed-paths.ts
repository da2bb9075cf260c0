// A few long strings pass between threads far more quickly than many short ones. No path holds a NUL.
const PATHS_PER_STRING = 10_000;

export function packPaths(paths: string[]): string[] {
  return Array.from({ length: Math.ceil(paths.length / PATHS_PER_STRING) }, (_, index) =>
    paths.slice(index * PATHS_PER_STRING, (index + 1) * PATHS_PER_STRING).join('\0'),
  );
}

export function unpackPaths(packed: string[]): string[] {
  return packed.flatMap((paths) => paths.split('\0'));
}
