import type { BareRepository } from './bare-repository.js';

/** Each submodule's URL by its path. */
export async function readSubmodules(git: BareRepository, commit: string): Promise<Map<string, string>> {
  const listing = (await git.textOrNull(['config', '-z', '--list', '--blob', `${commit}:.gitmodules`])) ?? '';
  const settings = new Map(
    [...listing.matchAll(/([^\n]+)\n([^\0]*)\0/g)].map(([, key = '', value = '']) => [key, value]),
  );
  const paths = [...settings].filter(([key]) => key.endsWith('.path'));
  return new Map(paths.map(([key, path]) => [path, settings.get(key.replace(/path$/, 'url')) ?? '']));
}

export function submodulesFile(urls: Map<string, string>): string {
  const quote = JSON.stringify;
  return [...urls]
    .map(([path, url]) => `[submodule ${quote(path)}]\n\tpath = ${quote(path)}\n\turl = ${quote(url)}\n`)
    .join('');
}
