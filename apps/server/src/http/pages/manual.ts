import { readdir, readFile } from 'node:fs/promises';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../../../../', import.meta.url));
/** Beside `docs/`. The package's `files` must hold them all. */
const ROOT_FILES = ['README.md', 'SECURITY.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'LICENSE', 'perfbot.schema.json'];
const INDEX = 'docs/README.md';

/** Every reply links to `/manual`, so that is the commenter's page. */
export const FIRST_PAGE = 'docs/commands.md';

export interface ManualFile {
  /** From the root of the package. */
  path: string;
  /** What follows `/manual` in its address. */
  address: string;
  bytes: Buffer;
  /** Null unless it is a page. */
  title: string | null;
}

/** The file that a link in `from` names, as a path from the root. */
export function resolveLink(from: string, target: string): string {
  return posix.join(posix.dirname(from), target);
}

/** The docs as they are installed, in the order in which their index names them. */
export async function readManual(): Promise<ManualFile[]> {
  const docs = (await readdir(join(ROOT, 'docs'), { recursive: true })).filter((name) => /\.\w+$/.test(name));
  const paths = [...ROOT_FILES, ...docs.sort().map((name) => `docs/${name.replaceAll(sep, '/')}`)];
  const files = await Promise.all(paths.map(async (path) => fileOf(path, await readFile(join(ROOT, path)))));
  const index = String(files.find(({ path }) => path === INDEX)?.bytes);
  const order = [INDEX, ...[...index.matchAll(/\]\(([^#)]+)/g)].map(([, link = '']) => resolveLink(INDEX, link))];
  const placeOf = ({ path }: ManualFile): number => (order.includes(path) ? order.indexOf(path) : order.length);
  return files.sort((a, b) => placeOf(a) - placeOf(b));
}

function fileOf(path: string, bytes: Buffer): ManualFile {
  const name = path.replace(/^docs\/(?!README\.md)/, '').replace(/\.md$/, '');
  const title = path.endsWith('.md') ? (/^# (.+)/m.exec(String(bytes))?.[1]?.replaceAll('`', '') ?? name) : null;
  return { path, address: path === FIRST_PAGE ? '' : `/${name}`, bytes, title };
}
