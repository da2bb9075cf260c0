// A worker's client of the Git LFS batch API. Unlike git-lfs, it checks the address wherever a server's answer points.

import { createWriteStream } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { StepError } from '@perfbot/contracts';
import { z } from 'zod';
import { download, hashOfFile, upTo } from '../network/download.js';
import { authorizationOf, type GitSource, relayed } from './git.js';

const MEDIA_TYPE = 'application/vnd.git-lfs+json';
const BATCH_SIZE = 100;
const DOWNLOADS_AT_ONCE = 8;
const MAX_ANSWER_BYTES = 4 * 1024 ** 2;

export interface LfsAccess {
  source: GitSource;
  /** The one repository whose objects are asked for with the token. */
  tokenFor: string;
  /** The job's objects, which its sides share. It is laid out as git-lfs does. */
  store: string;
  /** Private hosts that may serve objects, beside the repository's own. */
  hosts: string[];
  signal: AbortSignal;
}

export interface LfsObject {
  path: string;
  oid: string;
  size: number;
}

const actionSchema = z.object({ href: z.string(), header: z.record(z.string(), z.string()).nullish() });
const batchSchema = z.object({
  objects: z.array(
    z.object({
      oid: z.string(),
      actions: z.object({ download: actionSchema.nullish() }).nullish(),
      error: z.object({ message: z.string() }).nullish(),
    }),
  ),
});

export const objectPath = (store: string, oid: string): string =>
  join(store, 'objects', oid.slice(0, 2), oid.slice(2, 4), oid);

/** Puts the objects of the repository at `url` in the store. */
export async function downloadObjects(access: LfsAccess, url: string, objects: LfsObject[]): Promise<void> {
  const from = url === access.tokenFor ? relayed(access.source, url) : url;
  const endpoint = new URL(`${from.replace(/(\.git)?\/*$/, '')}.git/info/lfs/objects/batch`);
  const distinct = [...new Map(objects.map((object) => [object.oid, object])).values()];
  for (let first = 0; first < distinct.length; first += BATCH_SIZE) {
    const batch = distinct.slice(first, first + BATCH_SIZE);
    const send = sender(access, endpoint, url === access.tokenFor ? await authorizationOf(access.source) : null);
    const offers = await explaining(access, batch[0], () => askFor(send, endpoint, batch));
    async function downloadRest(): Promise<void> {
      for (let object = batch.shift(); object; object = batch.shift()) {
        const { oid, size } = object;
        await explaining(access, object, async () => {
          const { actions, error } = offers.find((offer) => offer.oid === oid) ?? {};
          if (!actions?.download)
            throw new Error(`the server says "${error?.message.slice(0, 200) ?? 'no such object'}"`);
          const body = await send(new URL(actions.download.href, endpoint), actions.download.header ?? {});
          await save(upTo(size, body), oid, objectPath(access.store, oid));
        });
      }
    }
    const downloads = Array.from({ length: DOWNLOADS_AT_ONCE }, () => downloadRest().finally(() => batch.splice(0)));
    await Promise.allSettled(downloads);
    await Promise.all(downloads);
  }
}

type Send = (url: URL, headers: Record<string, string>, body?: string) => Promise<IncomingMessage>;

/** The token goes only to the job's own server, and a request's headers only to the origin that they were meant for. */
function sender({ source, hosts, signal }: LfsAccess, endpoint: URL, authorization: string | null): Send {
  return (first, own, body) =>
    download(first, {
      privateHosts: ({ origin }) => (origin === endpoint.origin ? null : hosts),
      headers: ({ origin }) => ({
        'user-agent': 'git-lfs (perfbot)',
        ...(authorization && origin === new URL(source.relay ?? source.url).origin && { authorization }),
        ...(origin === first.origin && own),
      }),
      body,
      reasonOf,
      signal,
    });
}

/** Such as that the repository is over its quota. */
function reasonOf(response: IncomingMessage): Promise<string> {
  return text(upTo(MAX_ANSWER_BYTES, response))
    .then((answer) => `, "${JSON.parse(answer).message.slice(0, 200)}"`)
    .catch(() => '');
}

async function askFor(send: Send, endpoint: URL, batch: LfsObject[]): Promise<z.infer<typeof batchSchema>['objects']> {
  const objects = batch.map(({ oid, size }) => ({ oid, size }));
  const body = JSON.stringify({ operation: 'download', transfers: ['basic'], objects });
  const answer = await text(
    upTo(MAX_ANSWER_BYTES, await send(endpoint, { accept: MEDIA_TYPE, 'content-type': MEDIA_TYPE }, body)),
  );
  try {
    return batchSchema.parse(JSON.parse(answer)).objects;
  } catch {
    throw new Error(`${endpoint.host} doesn't answer as a server of Git LFS does`);
  }
}

async function save(chunks: AsyncIterable<Buffer>, oid: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await pipeline(chunks, createWriteStream(`${path}.part`));
  if ((await hashOfFile(`${path}.part`)) !== oid) throw new Error('the server sent other content');
  await rename(`${path}.part`, path);
}

async function explaining<Value>(
  { signal }: LfsAccess,
  object: LfsObject | undefined,
  work: () => Promise<Value>,
): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    const subject = `The Git LFS file ${object?.path} can't be fetched`;
    if (signal.reason?.name === 'TimeoutError') throw new StepError(`${subject} within the time limit.`, '', 'time');
    throw new StepError(`${subject}: ${message}.`, code === 'ECONNRESET' ? code : '');
  }
}
