import { cleanText } from './clean-text.js';
import type { Entry, Format, ReadContext, Warn } from './format.js';
import { excerpt, FormatError } from './format-error.js';
import { jmh } from './formats/jmh.js';
import { FORMAT_NAMES, FORMATS, formatNamed } from './formats/list.js';
import { findJsonDocuments } from './json-documents.js';
import { LIMITS } from './limits.js';
import { type Log, logOf } from './log.js';
import { mergeRepeats } from './merge-repeats.js';
import type { Naming, Reading } from './reading.js';
import { stableNames } from './stable-names.js';
import { errorsIn } from './tool-error.js';

/** How far from a log's end the tool's error is looked for, in characters. */
const ERROR_REACH = 500_000;

export interface ReadOptions extends ReadContext {
  /** One of `FORMAT_NAMES`. By default it is recognised from the content. */
  format?: string;
  /** Where the benchmarks ran. In names it becomes `.`, so that two checkouts give the same ones. */
  checkout?: string;
}

/** Throws a `FormatError` for a file that can't be read with confidence. */
export function readResults(text: string, { format: name, checkout, cores }: ReadOptions = {}): Reading {
  const named = formatNamed(name?.toLowerCase() ?? '');
  if (name !== undefined && !named) {
    throw new FormatError(`There is no format "${excerpt(name)}". The formats are ${FORMAT_NAMES.join(', ')}.`);
  }
  if (text.length > LIMITS.size) throw new FormatError(`The limit is ${LIMITS.size.toLocaleString('en')} characters.`);

  const warnings: string[] = [];
  const { format, entries } = readEntries(cleanText(text), named, (warning) => warnings.push(warning), { cores });
  if (entries.length === 0) warnings.push('The file holds no benchmarks.');
  const total = mergeRepeats(withStableNames(entries, checkout));
  return { format: format.name, ...total, warnings: warnings.concat(total.warnings) };
}

function readEntries(
  text: string,
  named: Format | undefined,
  warn: Warn,
  context: ReadContext,
): { format: Format; entries: Entry[] } {
  if (text.trim() === '') throw new FormatError('The file is empty.');
  // JMH writes this when every benchmark threw, but it is as much an empty list of custom results.
  if (/^\s*\[\s*\]\s*$/.test(text)) return { format: named ?? jmh, entries: [] };

  const { documents, problem } = findJsonDocuments(text);
  // A benchmark may print JSON of its own, so a common shape counts only outside a harness's log.
  const isStray = ({ json }: Format): boolean =>
    !named && json?.hasCommonShape === true && text.trimStart()[0] !== '{' && logFormatsOf(logOf(text)).length > 0;
  const asJson = FORMATS.filter(({ json }) => json && documents.some(json.recognises)).filter((one) => !isStray(one));
  const jsonFormat = choose(asJson, named, 'json');
  if (jsonFormat?.json) {
    if (problem) throw refusal(problem, text);
    const exact = jsonFormat.json.tellsNanFromNull ? findJsonDocuments(text, true).documents : documents;
    const own = exact.filter(jsonFormat.json.recognises);
    if (own.length < documents.length) warn(`JSON that is not in the ${jsonFormat.name} format was left out.`);
    return { format: jsonFormat, entries: unlessStopped(jsonFormat.json.read(own, warn, context), text) };
  }

  // Broken JSON is no reason to refuse a text log: a benchmark may have printed it.
  const log = logOf(text);
  const asLog = logFormatsOf(log);
  const logFormat = choose(asLog, named, 'log');
  const seen = asJson.concat(asLog);
  if (logFormat?.log) {
    const other = asJson[0] ?? asLog.find((format) => !readAlike(format, logFormat, 'log'));
    if (other) warn(`What the file has in the ${other.name} format was left out.`);
    return { format: logFormat, entries: unlessStopped(logFormat.log.read(log, warn, context), text) };
  }

  const names = seen.map(({ name }) => name).join(' or ');
  if (named && seen.length > 0) throw refusal(`The format is ${names}, not ${named.name}.`, text);
  if (problem) throw refusal(problem, text);
  const wanted = named ? `the ${named.name} format` : `a known format (${FORMAT_NAMES.join(', ')})`;
  const errors = errorsIn(endOf(text));
  if (errors) throw new FormatError(`The file has no results in ${wanted}. It reports: ${errors}`);
  throw new FormatError(
    `The file is not in ${wanted}. Many harnesses must be asked for JSON. It ends with: ${excerpt(log.at(-1)?.text ?? '')}`,
  );
}

const logFormatsOf = (log: Log): Format[] => FORMATS.filter((format) => format.log?.recognises(log));

const endOf = (text: string): Log => logOf(text.slice(-ERROR_REACH));

/** With the tool's own error, which is the likely cause. */
function refusal(message: string, text: string): FormatError {
  const errors = errorsIn(endOf(text));
  return new FormatError(errors ? `${message} It reports: ${errors}` : message);
}

/** A run of nothing is no mistake, unless the tool says that it was one. */
function unlessStopped(entries: Entry[], text: string): Entry[] {
  if (entries.length === 0 && errorsIn(endOf(text))) throw refusal('The file holds no benchmarks.', text);
  return entries;
}

const readAlike = (one: Format, other: Format, kind: 'json' | 'log'): boolean => one[kind]?.read === other[kind]?.read;

function choose(candidates: Format[], named: Format | undefined, kind: 'json' | 'log'): Format | undefined {
  if (named) return candidates.some((format) => readAlike(format, named, kind)) ? named : undefined;
  const [first] = candidates;
  if (!first || candidates.every((format) => readAlike(format, first, kind))) return first;
  const names = candidates.map(({ name }) => name).join(' or ');
  throw new FormatError(`The content does not tell which format this is. Name it: ${names}.`);
}

function withStableNames(entries: Entry[], checkout: string | undefined): Entry[] {
  const stableForms = (key: keyof Naming): ((name: string) => string) =>
    stableNames(
      entries.flatMap((entry) => entry[key] ?? []),
      checkout,
    );
  const [name, short, shared] = [stableForms('name'), stableForms('shortName'), stableForms('sharedName')];
  return entries.map((entry) => ({
    ...entry,
    name: name(entry.name),
    shortName: entry.shortName && short(entry.shortName),
    sharedName: entry.sharedName && shared(entry.sharedName),
  }));
}
