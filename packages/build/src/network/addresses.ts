// Where a repository's code, or a file that it names, may lead a worker.
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';

export interface Destination {
  /** In lower case, and with no brackets. */
  host: string;
  port: number;
  addresses: string[];
}

export interface AddressRules {
  /** The operator's exceptions, each as `host` or `host:port`. */
  named: string[];
  /** The addresses of this machine, which may well be public ones. */
  own: string[];
}

/** Redis, an engine and a database may have public addresses too, but not on these. */
const WEB_PORTS = [80, 443];

const canonical = (address: string): string => ipaddr.process(address.replace(/%.*/, '')).toString();

/** Why it may not be reached, or null if it may. */
export function refusalOf({ host, port, addresses }: Destination, { named, own }: AddressRules): string | null {
  if (named.includes(host) || named.includes(`${host}:${port}`)) return null;
  if (addresses.some((address) => ipaddr.process(address).range() !== 'unicast')) return 'is a private address';
  if (addresses.some((address) => own.map(canonical).includes(canonical(address))))
    return "is the worker's own machine";
  return WEB_PORTS.includes(port) ? null : `is not open on port ${port}`;
}

export function endpointOf(url: URL): Omit<Destination, 'addresses'> {
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || (url.protocol === 'https:' ? 443 : 80)),
  };
}

export class Refused extends Error {}

/**
 * Looks the host up and checks it. Connect with the function that this returns, since a second look-up could give other
 * addresses. `setting` is where the operator names exceptions.
 */
export async function clear(url: URL, named: string[], setting: string): Promise<LookupFunction> {
  const { host, port } = endpointOf(url);
  const found = await lookup(host, { all: true });
  const own = Object.values(networkInterfaces()).flatMap((list) => (list ?? []).map(({ address }) => address));
  const refusal = refusalOf({ host, port, addresses: found.map(({ address }) => address) }, { named, own });
  if (refusal) throw new Refused(`${host} ${refusal}, and the operator has not named it in ${setting}`);
  const [first] = found as [LookupAddress];
  return (_, { all }, answer) => answer(null, all ? found : first.address, first.family);
}
