// Requirements as PEP 508 writes them, from each form in which a repository may declare them.
import { posix } from 'node:path';
import { specifierOf } from '../versions.js';
import { type Checkout, listAt, type Table, tableAt, textAt, textsAt } from './checkout.js';

export const normalName = (name: string): string => name.replace(/[-_.]+/g, '-').toLowerCase();
export const nameOf = (requirement: string): string => normalName(/^[\w.-]*/.exec(requirement.trim())?.[0] ?? '');
export const extrasOf = (requirement: string): string[] =>
  /^[^[;@]*\[([^\]]*)/
    .exec(requirement)?.[1]
    ?.split(',')
    .map((one) => normalName(one.trim())) ?? [];

/** Where packages come from, beside the usual index. */
export interface Sources {
  indexes: string[];
  /** Addresses, and folders of the checkout. */
  links: string[];
}

export function fromPoetry(dependencies: Table, withOptional = false): string[] {
  return Object.entries(dependencies).flatMap(([name, written]) =>
    listAt(written).flatMap((one) => {
      if (name === 'python' || (tableAt(one).optional && !withOptional)) return [];
      const extras = textsAt(one, 'extras');
      const [git, url] = [textAt(one, 'git'), textAt(one, 'url')];
      const revision = ['rev', 'tag', 'branch'].flatMap((key) => textsAt(one, key).map((value) => `@${value}`));
      const place = git ? `git+${git}${revision[0] ?? ''}` : url;
      const version = place ? ` @ ${place}` : specifierOf(textAt(one) ?? textAt(one, 'version') ?? '');
      const pythons = specifierOf(textAt(one, 'python') ?? '').matchAll(/([<>=!~]+)([^,]+)/g);
      const markers = [
        ...textsAt(one, 'markers').map((marker) => `(${marker})`),
        ...textsAt(one, 'platform').map((platform) => `sys_platform == '${platform}'`),
        ...[...pythons].map(([, operator, python]) => `python_version ${operator} '${python}'`),
      ];
      return `${name}${extras.length > 0 ? `[${extras}]` : ''}${version}${markers.length > 0 ? ` ; ${markers.join(' and ')}` : ''}`;
    }),
  );
}

/** A group of PEP 735, with those that it includes. */
export function fromGroup(groups: Table, name: string, seen = new Set<string>()): string[] {
  if (seen.has(name)) return [];
  seen.add(name);
  return listAt(groups[name]).flatMap(
    (one) => textAt(one) ?? fromGroup(groups, textAt(one, 'include-group') ?? name, seen),
  );
}

/**
 * The lines of a requirements file, with those of the files that it names. The project itself becomes `own`, with any
 * extras. The sources that it names are added to `sources`.
 */
export async function fromLines(
  lines: string[],
  folder: string,
  context: { checkout: Checkout; own: string; sources: Sources },
  seen = new Set<string>(),
): Promise<string[]> {
  const { checkout, own, sources } = context;
  const found: string[] = [];
  for (const written of lines) {
    const line = written.replace(/(^|\s)(#|--hash\b).*|^\s*(-e|--editable)[ =]*/g, '').trim();
    const [, flag = '', value = ''] = /^(-[a-z]|--[\w-]+)[ =]*(.*)/.exec(line) ?? [];
    const path = posix.join(folder, value.replace(/^\{toxinidir\}\/?/, ''));
    if (/^(-r|--requirement)$/.test(flag) && !seen.has(path))
      found.push(...(await fromLines(await linesOf(checkout, path), posix.dirname(path), context, seen.add(path))));
    else if (/^(-i|--(extra-)?index-url)$/.test(flag)) sources.indexes.push(value);
    else if (/^(-f|--find-links)$/.test(flag)) sources.links.push(value.includes('://') ? value : path);
    else if (/^(file:)?[./]+(\[.*\])?$/.test(line)) found.push(own + line.replace(/^[^[]*/, ''));
    else if (checkout.paths.has(posix.normalize(line))) found.push(`./${posix.normalize(line)}`);
    else if (/^\w[\w.-]*\s*($|[[<>=!~;@(])|^(git\+|https?:)/.test(line)) found.push(line);
  }
  return found;
}

export async function linesOf(checkout: Checkout, path: string): Promise<string[]> {
  return (await checkout.read(path)).replace(/\\\r?\n/g, ' ').split(/\r?\n/);
}
