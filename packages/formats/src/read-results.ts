import { cleanText } from './clean-text.js';
import type { Entry, Format, Warn } from './format.js';
import { excerpt, FormatError } from './format-error.js';
import { FORMAT_NAMES, FORMATS } from './formats.js';
import { jmh } from './harnesses/jmh.js';
import { findJsonDocuments } from './json-documents.js';
import { LIMITS } from './limits.js';
import { logOf } from './log.js';
import type { Reading } from './reading.js';
import { tally } from './tally.js';

export interface ReadOptions {
  /** One of `FORMAT_NAMES`. By default it is recognised from the content. */
  format?: string;
  /** Where the benchmarks ran. In names it becomes `.`, so that two checkouts give the same ones. */
  checkout?: string;
}

/** Throws a `FormatError` for a file that can't be read with confidence. */
export function readResults(text: string, { format: name, checkout }: ReadOptions = {}): Reading {
  const named = FORMATS.find((format) => format.name === name?.toLowerCase());
  if (name !== undefined && !named) {
    throw new FormatError(`There is no format "${excerpt(name)}". The formats are ${FORMAT_NAMES.join(', ')}.`);
  }
  if (text.length > LIMITS.size) throw new FormatError(`The limit is ${LIMITS.size.toLocaleString('en')} characters.`);

  const warnings: string[] = [];
  const { format, entries } = readEntries(cleanText(text), named, (warning) => warnings.push(warning));
  if (entries.length === 0) warnings.push('The file holds no benchmarks.');
  const total = tally(withoutCheckout(entries, checkout));
  return { format: format.name, ...total, warnings: warnings.concat(total.warnings) };
}

function readEntries(text: string, named: Format | undefined, warn: Warn): { format: Format; entries: Entry[] } {
  if (text.trim() === '') throw new FormatError('The file is empty.');
  // JMH writes this when every benchmark threw, but it is as much an empty list of custom results.
  if (/^\s*\[\s*\]\s*$/.test(text)) return { format: named ?? jmh, entries: [] };

  const { documents, problem } = findJsonDocuments(text);
  const asJson = FORMATS.filter(({ json }) => json && documents.some(json.recognises));
  const jsonFormat = choose(asJson, named);
  if (jsonFormat?.json) {
    if (problem) throw new FormatError(problem);
    const own = documents.filter(jsonFormat.json.recognises);
    if (own.length < documents.length) warn(`JSON that is not in the ${jsonFormat.name} format was left out.`);
    return { format: jsonFormat, entries: jsonFormat.json.read(own, warn) };
  }

  // Broken JSON is no reason to refuse a text log: a benchmark may have printed it.
  const log = logOf(text);
  const asLog = FORMATS.filter((format) => format.log?.recognises(log));
  const logFormat = choose(asLog, named);
  if (logFormat?.log) return { format: logFormat, entries: logFormat.log.read(log, warn) };

  const seen = asJson.concat(asLog).map(({ name }) => name);
  if (named && seen.length > 0) throw new FormatError(`The format is ${seen.join(' or ')}, not ${named.name}.`);
  const wanted = named ? `the ${named.name} format` : `a known format (${FORMAT_NAMES.join(', ')})`;
  throw new FormatError(
    problem ?? `The file is not in ${wanted}. Only Go and Rust are read as text: others need JSON.`,
  );
}

function choose(candidates: Format[], named: Format | undefined): Format | undefined {
  if (named) return candidates.includes(named) ? named : undefined;
  const [first] = candidates;
  const readsAlike = ({ json, log }: Format): boolean =>
    json?.read === first?.json?.read && log?.read === first?.log?.read;
  if (candidates.every(readsAlike)) return first;
  const names = candidates.map(({ name }) => name).join(' or ');
  throw new FormatError(`The content does not tell which format this is. Name it: ${names}.`);
}

function withoutCheckout(entries: Entry[], checkout = ''): Entry[] {
  const parts = checkout.split(/[\\/]/).map((part) => part.replace(/[^\w]/g, '\\$&'));
  while (parts.at(-1) === '') parts.pop();
  if (parts.length === 0) return entries;
  // Not within a longer path, such as that of a folder beside it.
  const path = new RegExp(`(?<![\\w.-])${parts.join('[\\\\/]')}(?![\\w.-])`, 'g');
  return entries.map((entry) => ({ ...entry, name: entry.name.replace(path, '.') }));
}
