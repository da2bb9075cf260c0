import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import yauzl from 'yauzl';

export function linkTo(file: 'artifacts.zip' | 'log.txt', comment: { body: string }): string {
  const link = [...comment.body.matchAll(/\]\((http[^)]+)\)/g)].find(([, url]) => url.endsWith(`/${file}`));
  expect(link, `a link to ${file}`).toBeDefined();
  return link[1];
}

/** The files of the zip that a result comment links to. */
export async function downloadZip(
  comment: { body: string },
  { headers }: RequestInit = {},
): Promise<Record<string, string>> {
  const response = await fetch(linkTo('artifacts.zip', comment), { headers });
  expect(response.status).toBe(200);
  const zip = await promisify(yauzl.fromBuffer)(Buffer.from(await response.arrayBuffer()));
  const entries = [];
  await new Promise((resolve, reject) => {
    zip.on('entry', (entry) => entries.push(entry));
    zip.on('end', resolve).on('error', reject);
  });
  const open = promisify(zip.openReadStream.bind(zip));
  const files = entries.map(async (entry) => [entry.fileName, await text(await open(entry))]);
  return Object.fromEntries(await Promise.all(files));
}

export async function downloadReport(comment: { body: string }, { headers }: RequestInit = {}) {
  return JSON.parse((await downloadZip(comment, { headers }))['report.json']);
}

/** The commits that a result was really measured on: the base, if any, and then each head. */
export async function measuredCommits(comment: { body: string }): Promise<string[]> {
  const { comparisons } = await downloadReport(comment);
  return [comparisons[0].base, ...comparisons.map(({ head }) => head)].flatMap((side) => side?.commit ?? []);
}
