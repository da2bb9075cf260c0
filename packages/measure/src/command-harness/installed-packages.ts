import type { Workbench } from '@perfbot/harness';

const LIST = `exec >&4
find . -name '*.dist-info' -prune
find . -name Cargo.lock -type f -exec awk -F '"' '/^name = / { name = $2 } /^version = "/ { print "crate", name, $2 }' {} +
true`;

/** The versions of the Python packages and the crates that a build has left in the checkout, by name. */
export async function listInstalledPackages(workbench: Workbench): Promise<Record<string, string>> {
  const listed = await workbench.run({ command: ['sh', '-c', LIST], env: {} });
  const versions = new Map<string, string[]>();
  for (const [, python, crate, version = ''] of listed.matchAll(
    /(?:\/([^/\n-]+)-|^crate (\S+) )([^/\s]+?)(?:\.dist-info)?$/gm,
  )) {
    const name = python ? `${python} (Python)` : `${crate} (Rust)`;
    versions.set(name, [...(versions.get(name) ?? []), version]);
  }
  return Object.fromEntries([...versions].map(([name, all]) => [name, all.sort().join(', ')]));
}
