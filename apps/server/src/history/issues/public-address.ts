import { lookup } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';

const LOCAL_NAME = /^[^.]+$|\.(localhost|local|internal|home\.arpa)$/;

type Resolve = (host: string) => Promise<{ address: string }[]>;

/** Whether the proxy through which a forge shows an issue's images, can be expected to reach the server. */
export async function isPublicAddress(
  url: string | null,
  resolve: Resolve = (host) => lookup(host, { all: true }),
): Promise<boolean> {
  if (url === null) return false;
  const isPublic = (address: string): boolean => ipaddr.process(address).range() === 'unicast';
  const host = new URL(url).hostname.replace(/^\[|[\].]$/g, '');
  if (ipaddr.isValid(host)) return isPublic(host);
  if (LOCAL_NAME.test(host)) return false;
  // A server that reaches the web through a proxy may be unable to resolve any public name, even its own.
  const found = await resolve(host).catch(() => null);
  return found?.some(({ address }) => isPublic(address)) ?? true;
}
