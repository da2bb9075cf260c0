import { StepError } from '@perfbot/contracts';
import type { SandboxFiles } from '@perfbot/sandbox';
import { parse } from 'smol-toml';
import { SKIPPED_FOLDERS } from './places.js';

const MAX_BYTES = 32 * 1024 ** 2;

export interface Checkout {
  paths: Set<string>;
  /** Empty for a file that is not there. */
  read(path: string): Promise<string>;
}

export async function openCheckout(files: SandboxFiles): Promise<Checkout> {
  const listed = await files.list(['**'], ['.git', ...SKIPPED_FOLDERS]);
  return {
    paths: new Set(listed.map(({ path }) => path)),
    read: async (path) => (await files.read(path, MAX_BYTES))?.toString() ?? '',
  };
}

/** A manifest's values may be of any type, so each is read as what it should be, or else as nothing. */
export type Table = Record<string, unknown>;

export async function readToml(checkout: Checkout, path: string): Promise<Table> {
  const text = await checkout.read(path);
  try {
    return parse(text);
  } catch (error) {
    throw new StepError(`${path} is not valid TOML.`, (error as Error).message);
  }
}

export function at(value: unknown, path = ''): unknown {
  return (path ? path.split('.') : []).reduce((inner, key) => tableAt(inner)[key], value);
}

export function tableAt(value: unknown, path = ''): Table {
  const found = at(value, path);
  return typeof found === 'object' && found !== null && !Array.isArray(found) ? (found as Table) : {};
}

export const listAt = (value: unknown, path = ''): unknown[] => [at(value, path) ?? []].flat();
export const textsAt = (value: unknown, path = ''): string[] =>
  listAt(value, path).filter((one) => typeof one === 'string');
export const textAt = (value: unknown, path = ''): string | undefined => textsAt(value, path)[0];

/** The lines of each key, by section, in a file such as setup.cfg. */
export function parseIni(text: string): Record<string, Record<string, string[]>> {
  const sections = new Map<string, Map<string, string[]>>();
  let [section, values] = [new Map<string, string[]>(), [] as string[]];
  for (const line of text.split(/\r?\n/).map((one) => one.replace(/(^|\s)#.*/, ''))) {
    const [, heading, key, first] = /^\[(.*)\]|^([\w.-]+) *[=:](.*)/.exec(line) ?? [];
    if (heading) {
      section = new Map();
      sections.set(heading, section);
    } else if (key) {
      values = [];
      section.set(key, values);
    }
    const value = heading ? '' : (first ?? line).trim();
    if (value) values.push(value);
  }
  return Object.fromEntries([...sections].map(([name, keys]) => [name, Object.fromEntries(keys)]));
}
