import { z } from 'zod';
import { cleanText } from '../clean-text.js';
import type { Entry, Format, ReadContext, Warn } from '../format.js';
import { decode, peek } from '../json-shape.js';
import { type Log, logOf } from '../log.js';
import type { Direction } from '../reading.js';
import { shortPaths } from '../short-paths.js';
import { processorSuffix, withGoNames } from './go-names.js';
import { readPackage } from './go-package.js';

interface Package {
  path: string;
  log: Log;
}

const HEADER = /^pkg:\s+(\S+)$/;
const FOOTER = /^(?:ok|FAIL)\s+(\S+)\s+(?:[\d.,]+s|\(cached\)|\[\w+ failed\])/;
const SIGN = /^(?:goos: \w+$|Benchmark(?![a-z])\S*\s+\d[\d,.]*\s+\d|Benchmark(?![a-z])\S* *\t|--- FAIL: Benchmark)/;
const UNIT_DIRECTION = /^Unit\s+(\S+)\s(?:.*\s)?better=(higher|lower)\b/;

const eventSchema = z.object({ Package: z.string().default(''), Output: z.string().default('') });

export const go: Format = {
  name: 'go',
  log: { recognises: (log) => log.some(({ text }) => SIGN.test(text) || FOOTER.test(text)), read },
  json: {
    recognises: (document) =>
      typeof peek(document, 'Action') === 'string' &&
      (peek(document, 'Package') ?? peek(document, 'ImportPath')) !== undefined,
    read: (events, warn, context) => read(logOfEvents(events), warn, context),
  },
};

/** `go test -json` carries the text log in pieces, and those of different packages take turns. */
function logOfEvents(events: unknown[]): Log {
  const outputs = new Map<string, string>();
  for (const event of events) {
    const { Package, Output } = decode(eventSchema, event);
    outputs.set(Package, (outputs.get(Package) ?? '') + Output);
  }
  return logOf(cleanText([...outputs.values()].join('')));
}

function read(log: Log, warn: Warn, { cores }: ReadContext): Entry[] {
  const directions = new Map<string, Direction>();
  for (const { text } of log) {
    const [, unit, better] = UNIT_DIRECTION.exec(text) ?? [];
    if (unit) directions.set(unit, better === 'higher' ? 'bigger' : 'smaller');
  }
  const packages = packagesOf(log).map(({ path, log }) => ({ path, entries: readPackage(log, directions, warn) }));
  const suffix = processorSuffix(
    packages.flatMap(({ entries }) => entries),
    cores,
  );
  // Outside a module, a package is named by its folder on that machine.
  const folders = shortPaths(packages.map(({ path }) => path).filter((path) => path.startsWith('_/')));

  return packages.flatMap(({ path, entries }) => {
    const inPackage = (own: string): string => [folders.get(path) ?? path, own].filter(Boolean).join('.') || 'go test';
    return withGoNames(entries, suffix).map(({ name, shortName, sharedName, ...outcome }) => ({
      ...outcome,
      name: inPackage(name),
      identity: inPackage(name),
      shortName: shortName && inPackage(shortName),
      sharedName: sharedName && inPackage(sharedName),
    }));
  });
}

/** Go names a package before its benchmarks, and old versions only after them. */
function packagesOf(log: Log): Package[] {
  let current: Package = { path: '', log: [] };
  const packages = [current];
  for (const line of log) {
    const header = line.isOpen ? undefined : HEADER.exec(line.text)?.[1];
    const footer = FOOTER.exec(line.text)?.[1];
    if (header === undefined) current.log.push(line);
    if (footer !== undefined) current.path ||= footer;
    if (header === undefined && footer === undefined) continue;
    current = { path: header ?? '', log: [] };
    packages.push(current);
  }
  return packages;
}
