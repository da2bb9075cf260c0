import { get as httpGet, type IncomingMessage } from 'node:http';
import { get as httpsGet } from 'node:https';
import { clear } from './addresses.js';

const MAX_REDIRECTS = 10;
const SILENCE_MS = 120_000;

/** The body at an address that a repository chose. Only the `named` hosts may be private. With null, any may. */
export async function download(first: URL, named: string[] | null, signal: AbortSignal): Promise<IncomingMessage> {
  let url = first;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const response = await get(url, named, signal);
    const { statusCode = 0, headers } = response;
    if (statusCode === 200) return response;
    response.destroy();
    if (statusCode < 300 || statusCode > 399 || !headers.location)
      throw new Error(`${url.host} answered ${statusCode}`);
    url = new URL(headers.location, url);
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
}

async function get(url: URL, named: string[] | null, signal: AbortSignal): Promise<IncomingMessage> {
  const lookup = named ? await clear(url, named, 'PERFBOT_DATA_HOSTS') : undefined;
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? httpsGet : httpGet)(url, {
      signal,
      agent: false,
      timeout: SILENCE_MS,
      headers: { 'user-agent': 'perfbot' },
      lookup,
    });
    request.on('response', resolve).on('error', reject);
    request.on('timeout', () => request.destroy(new Error(`${url.host} went silent`)));
  });
}
