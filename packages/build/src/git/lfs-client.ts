// A worker's client of the Git LFS batch API. Unlike git-lfs, it checks the address wherever a server's answer points.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { StepError } from '@perfbot/contracts';
import { z } from 'zod';
import { clear } from '../network/addresses.js';
import { authorizationOf, type GitSource } from './git.js';

const MEDIA_TYPE = 'application/vnd.git-lfs+json';
const BATCH_SIZE = 100;
const DOWNLOADS_AT_ONCE = 8;
const MAX_ANSWER_BYTES = 4 * 1024 ** 2;
const MAX_REDIRECTS = 10;
const SILENCE_MS = 120_000;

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

export async function hashOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

/** Puts the objects of the repository at `url` in the store. */
export async function downloadObjects(access: LfsAccess, url: string, objects: LfsObject[]): Promise<void> {
  const endpoint = new URL(`${url.replace(/(\.git)?\/*$/, '')}.git/info/lfs/objects/batch`);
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
          const body = await send(new URL(actions.download.href), actions.download.header ?? {});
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
  return async (first, headers, body) => {
    let url = first;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      if (!isWeb(url)) throw new Error(`the server points to ${url.protocol} in place of HTTP`);
      const lookup = url.origin === endpoint.origin ? undefined : await clear(url, hosts, 'PERFBOT_DATA_HOSTS');
      const all = {
        'user-agent': 'git-lfs (perfbot)',
        ...(authorization && url.origin === new URL(source.url).origin && { authorization }),
        ...(url.origin === first.origin && headers),
      };
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        const options = {
          method: body ? 'POST' : 'GET',
          headers: all,
          lookup,
          signal,
          agent: false,
          timeout: SILENCE_MS,
        };
        const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, options);
        request.on('response', resolve).on('error', reject);
        request.on('timeout', () => request.destroy(new Error(`${url.host} went silent`))).end(body);
      });
      const {
        statusCode = 0,
        headers: { location },
      } = response;
      if (statusCode === 200) return response;
      if (statusCode < 300 || statusCode > 399 || !location)
        throw new Error(`${url.host} answered ${statusCode}${await reasonOf(response)}`);
      response.destroy();
      url = new URL(location, url);
    }
    throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
  };
}

const isWeb = ({ protocol }: URL): boolean => protocol === 'http:' || protocol === 'https:';

/** Such as that the repository is over its quota. */
async function reasonOf(response: IncomingMessage): Promise<string> {
  try {
    const { message } = z
      .object({ message: z.string() })
      .parse(JSON.parse(await text(upTo(MAX_ANSWER_BYTES, response))));
    return `, "${message.slice(0, 200)}"`;
  } catch {
    return '';
  }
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

async function* upTo(maxBytes: number, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new Error(`the server sent more than ${maxBytes} bytes`);
    yield chunk;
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
