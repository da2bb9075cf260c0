/** By name, from a pattern whose groups are a package's name and version. A name may be there in several versions. */
export function packageVersions(text: string, pattern: RegExp, suffix = ''): Record<string, string> {
  const versions = new Map<string, Set<string>>();
  for (const [, name = '', version = ''] of text.matchAll(pattern))
    versions.set(name, (versions.get(name) ?? new Set<string>()).add(version));
  return Object.fromEntries([...versions].map(([name, all]) => [name + suffix, [...all].sort().join(', ')]));
}
