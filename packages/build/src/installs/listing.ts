// Tells an install's files from a build's, and moves them in and out of a checkout. No link is ever followed.
// The calls are synchronous, which is several times as quick for many small files.
import { lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { moveTree } from '@perfbot/sandbox';

/** A folder's entries, each with its own listing or with a text that changes when the file is written to. */
export type Listing = [name: string, content: Listing | string][];

export interface Comparison {
  /** The topmost paths under which nothing has changed. */
  kept: string[];
  /** The topmost that have been changed or removed. */
  lost: string[];
}

const look = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** A copy keeps all of these. */
const describe = (path: string, found: Stats): string =>
  found.isSymbolicLink() ? `>${readlinkSync(path)}` : `${found.mode} ${found.size} ${found.mtimeMs}`;

export function listingOf(dir: string): Listing {
  return readdirSync(dir).map((name) => {
    const path = `${dir}/${name}`;
    const found = lstatSync(path);
    return [name, found.isDirectory() ? listingOf(path) : describe(path, found)];
  });
}

export function compare(listing: Listing, root: string): Comparison {
  const [kept, lost]: [string[], string[]] = [[], []];
  function isSame(content: Listing | string, path: string): boolean {
    const whole = `${root}/${path}`;
    const found = look(whole);
    if (typeof content === 'string' ? !found || describe(whole, found) !== content : !found?.isDirectory()) {
      lost.push(path);
      return false;
    }
    if (typeof content === 'string') return true;
    const same = content.filter(([name, inner]) => isSame(inner, `${path}/${name}`));
    if (same.length === content.length && readdirSync(whole).length === content.length) return true;
    for (const [name] of same) kept.push(`${path}/${name}`);
    return false;
  }
  for (const [name, content] of listing) if (isSame(content, name)) kept.push(name);
  return { kept, lost };
}

export function movePaths(paths: string[], from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const path of paths) {
    mkdirSync(dirname(join(to, path)), { recursive: true });
    moveTree(join(from, path), join(to, path));
  }
}

/** Moves all of one folder into another, in place of what is there. Folders are merged. */
export function mergeInto(from: string, to: string): void {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, destination] = [join(from, entry.name), join(to, entry.name)];
    const found = look(destination);
    if (entry.isDirectory() && found?.isDirectory()) mergeInto(source, destination);
    else {
      if (found) rmSync(destination, { recursive: true });
      moveTree(source, destination);
    }
  }
}
