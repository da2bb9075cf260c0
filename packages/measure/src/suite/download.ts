import { lookup } from 'node:dns/promises';
import { get as httpGet, type IncomingMessage } from 'node:http';
import { get as httpsGet } from 'node:https';
import ipaddr from 'ipaddr.js';

const MAX_REDIRECTS = 10;
const SILENCE_MS = 120_000;

export const isPublicAddress = (address: string): boolean => ipaddr.process(address).range() === 'unicast';

/** The body at an address that a repository chose. It reaches no private address, except on a trusted host. */
export async function download(
  first: URL,
  isTrusted: (host: string) => boolean,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  let url = first;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const response = await get(url, isTrusted(url.hostname), signal);
    const { statusCode = 0, headers } = response;
    if (statusCode === 200) return response;
    response.destroy();
    if (statusCode < 300 || statusCode > 399 || !headers.location)
      throw new Error(`${url.host} answered ${statusCode}`);
    url = new URL(headers.location, url);
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
}

async function get(url: URL, isTrusted: boolean, signal: AbortSignal): Promise<IncomingMessage> {
  const addresses = await lookup(url.hostname.replace(/^\[|\]$/g, ''), { all: true });
  if (!isTrusted && !addresses.every(({ address }) => isPublicAddress(address)))
    throw new Error(`${url.hostname} is a private address, and the operator has not named it in PERFBOT_DATA_HOSTS`);
  return new Promise((resolve, reject) => {
    const request = (url.protocol === 'https:' ? httpsGet : httpGet)(url, {
      signal,
      agent: false,
      timeout: SILENCE_MS,
      headers: { 'user-agent': 'perfbot' },
      // The addresses that were checked, since a second look-up could give others.
      lookup: (_, { all }, answer) =>
        answer(null, all ? addresses : (addresses[0]?.address ?? ''), addresses[0]?.family),
    });
    request.on('response', resolve).on('error', reject);
    request.on('timeout', () => request.destroy(new Error(`${url.host} went silent`)));
  });
}
