// Requests to addresses that a repository chose. Every hop of a redirect is checked, which no HTTP client does.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { clear } from './addresses.js';

const MAX_REDIRECTS = 10;
const SILENCE_MS = 120_000;

export interface Download {
  /** The hosts that may be private for this hop. With null, any may. */
  privateHosts(url: URL): string[] | null;
  headers(url: URL): Record<string, string>;
  /** Makes it a POST. */
  body?: string;
  /** What to quote of a refusal. */
  reasonOf?(response: IncomingMessage): Promise<string>;
  signal: AbortSignal;
}

export async function download(first: URL, options: Download): Promise<IncomingMessage> {
  let url = first;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const response = await send(url, options);
    const { statusCode = 0, headers } = response;
    if (statusCode === 200) return response;
    const location = statusCode >= 300 && statusCode <= 399 && headers.location;
    const reason = location ? '' : ((await options.reasonOf?.(response)) ?? '');
    response.destroy();
    if (!location) throw new Error(`${url.host} answered ${statusCode}${reason}`);
    url = new URL(location, url);
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
}

async function send(url: URL, { privateHosts, headers, body, signal }: Download): Promise<IncomingMessage> {
  if (!/^https?:$/.test(url.protocol)) throw new Error(`the server points to ${url.protocol} in place of HTTP`);
  const named = privateHosts(url);
  const lookup = named ? await clear(url, named, 'PERFBOT_DATA_HOSTS') : undefined;
  const options = { method: body ? 'POST' : 'GET', headers: headers(url), lookup, signal, timeout: SILENCE_MS };
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, { ...options, agent: false });
    request.on('response', resolve).on('error', reject);
    request.on('timeout', () => request.destroy(new Error(`${url.host} went silent`))).end(body);
  });
}

export async function* upTo(maxBytes: number, chunks: AsyncIterable<Buffer>, why?: string): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new Error(why ?? `the server sent more than ${maxBytes} bytes`);
    yield chunk;
  }
}

export async function hashOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}
