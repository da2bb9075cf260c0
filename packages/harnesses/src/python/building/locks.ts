// uv, Poetry and PDM all list their locked packages in one way, so one installer can heed them all.
import { type Checkout, listAt, readToml, tableAt, textAt, textsAt } from './checkout.js';
import { nameOf, normalName } from './requirements.js';

const LOCK_FILES = ['uv.lock', 'poetry.lock', 'pdm.lock'];

/** By a package's name: what follows that in a requirement for just the locked release. It may depend on the Python. */
export type Lock = Map<string, { release: string; marker: string | null }[]>;

function releaseOf(entry: unknown): string | null {
  const source = tableAt(entry, 'source');
  const [git, url, version] = [textAt(source, 'git'), textAt(source, 'url'), textAt(entry, 'version')];
  if (git) return ` @ git+${git.replace(/(\?[^#]*)?#/, '@')}`;
  if (source.type === 'git') return ` @ git+${url}@${textAt(source, 'resolved_reference')}`;
  if (url && (source.type ?? 'url') === 'url') return ` @ ${url}`;
  const isLocal = ['editable', 'virtual', 'directory', 'path'].some((key) => key in source || source.type === key);
  return version && !isLocal ? `==${version}` : null;
}

/** The lock of the innermost of the folders that has one. */
export async function readLock(checkout: Checkout, folders: string[]): Promise<Lock> {
  const path = folders
    .flatMap((folder) => LOCK_FILES.map((name) => folder + name))
    .findLast((one) => checkout.paths.has(one));
  const lock: Lock = new Map();
  for (const entry of path ? listAt(await readToml(checkout, path), 'package') : []) {
    const [name, release] = [normalName(textAt(entry, 'name') ?? ''), releaseOf(entry)];
    const markers = [
      ...textsAt(entry, 'resolution-markers'),
      ...textsAt(entry, 'markers'),
      ...Object.values(tableAt(entry, 'markers')),
    ];
    const marker = markers.map((one) => `(${one})`).join(' or ');
    // Markers of extras mean nothing to another installer.
    if (release)
      lock.set(name, [
        ...(lock.get(name) ?? []),
        { release, marker: marker && !/\bextra\b/.test(marker) ? marker : null },
      ]);
  }
  return lock;
}

export function constraintsOf(lock: Lock): string[] {
  return [...lock].flatMap(([name, releases]) =>
    releases.flatMap(({ release, marker }) =>
      releases.length === 1 ? name + release : marker ? `${name}${release} ; ${marker}` : [],
    ),
  );
}

/** The requirement for the release that is locked, where there is just one. */
export function locked(requirement: string, lock: Lock): string {
  const [only, other] = lock.get(nameOf(requirement)) ?? [];
  const [, named = '', marker = ''] = /^\s*([\w.-]+(?:\s*\[[^\]]*\])?)[^;]*(;.*)?/.exec(requirement) ?? [];
  return only && !other ? `${named}${only.release} ${marker}`.trim() : requirement;
}
