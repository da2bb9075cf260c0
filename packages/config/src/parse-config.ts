import { CONFIG_PATH } from '@perfbot/contracts';
import {
  type Document,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type Pair,
  parseDocument,
  visit,
  type YAMLMap,
} from 'yaml';
import type { z } from 'zod';
import { type Config, fileSchema } from './config.js';
import { suiteSchema } from './suite.js';
import { didYouMean } from './values.js';
import { findDeepNesting, findExcess } from './yaml-limits.js';

export const MAX_CONFIG_BYTES = 256 * 1024;

/** Its message is plain text, which may quote the file. */
export class ConfigError extends Error {}

type Issue = z.core.$ZodIssue;

/** YAML counts a lone CR as a line break, but its library doesn't, and would take the whole file for one comment. */
const withLineFeeds = (text: string | null): string => (text ?? '').replace(/\r(?!\n)/g, '\n');

/** It leaves repeated keys for `parseConfig` to find. */
export function parseYaml(text: string | null, options: Parameters<typeof parseDocument>[1]): Document {
  return parseDocument(withLineFeeds(text), { uniqueKeys: false, ...options });
}

/** Reads a YAML file of any schema. `atPath` words a later mistake, with its line. */
export function decodeYaml<Value>(
  schema: z.ZodType<Value>,
  text: string | null,
  fileName: string,
): { value: Value; atPath(path: PropertyKey[], message: string): string } {
  if (Buffer.byteLength(text ?? '') > MAX_CONFIG_BYTES) {
    throw new ConfigError(`${fileName} is over the limit of ${MAX_CONFIG_BYTES / 1024} KiB.`);
  }
  const lineCounter = new LineCounter();
  const atOffset = (offset: number, message: string): string =>
    `${fileName}, line ${lineCounter.linePos(offset).line}: ${message}.`;
  const tooDeep = findDeepNesting(withLineFeeds(text), lineCounter.addNewLine);
  if (tooDeep) throw new ConfigError(atOffset(...tooDeep));
  const document = parseYaml(text, { prettyErrors: false, merge: true, logLevel: 'error' });
  const atPath = (path: PropertyKey[], message: string): string =>
    atOffset(offsetOf(document, path), path.length > 0 ? `${path.join('.')}: ${message}` : message);

  const [syntaxError] = document.errors;
  if (syntaxError) {
    const line = withLineFeeds(text).split('\n')[lineCounter.linePos(syntaxError.pos[0]).line - 1] ?? '';
    throw new ConfigError(atOffset(syntaxError.pos[0], pastingSlipIn(line) ?? syntaxError.message));
  }
  const excess = findExcess(document);
  if (excess) throw new ConfigError(atOffset(...excess));
  const file = schema.safeParse(valueIn(document, fileName) ?? {});
  if (!file.success) throw new ConfigError(atPath(...firstMistake(file.error.issues, [])));
  return { value: file.data, atPath };
}

/** Reads a repository's configuration. No file is the same as an empty one. `fileName` is what mistakes call the file. */
export function parseConfig(text: string | null, fileName = CONFIG_PATH): Config {
  const { value, atPath } = decodeYaml(fileSchema, text, fileName);
  const { suites: written, ...settings } = value;
  const config: Config = { ...settings, suites: [], brokenSuites: [] };
  const names = Object.keys(written ?? {});
  const spellings = new Map(names.toReversed().map((name) => [name.toLowerCase(), name]));
  for (const [name, value] of Object.entries(written ?? {})) {
    const first = spellings.get(name.toLowerCase());
    if (first !== name)
      throw new ConfigError(atPath(['suites', name], `differs from ${first} only in case. Rename one`));
    const suite = suiteSchema.safeParse(value ?? {});
    if (suite.success) config.suites.push({ ...suite.data, name });
    else config.brokenSuites.push({ name, mistake: atPath(...firstMistake(suite.error.issues, ['suites', name])) });
  }
  const unknown = config.default?.find((name) => spellings.get(name.toLowerCase()) !== name);
  if (unknown !== undefined) {
    const advice =
      names.length > 0 ? `${didYouMean(unknown, names)}The suites are ${names.join(', ')}` : 'Add it under suites';
    throw new ConfigError(atPath(['default'], `there is no suite ${unknown}. ${advice}`));
  }
  return config;
}

/** What copying from a page leaves behind, and of which the library sees only the effect. */
function pastingSlipIn(line: string): string | undefined {
  if (/^\s*```/.test(line)) return 'the ``` of a Markdown code block is no part of YAML. Remove it';
  return /(^\s*-?|:)\u00a0/.test(line) ? 'this line has a no-break space. Type a plain one in its place' : undefined;
}

function valueIn(document: Document, fileName: string): unknown {
  // A version such as 1.10, or a hash such as 1234e56, must not be rewritten as a number.
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
    },
  });
  try {
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    // An alias without its anchor, or a merge of what is no map.
    throw new ConfigError(`${fileName}: ${(error as Error).message}.`);
  }
}

/** A misspelt key also makes the right one seem to be missing, so it goes first. */
function firstMistake(issues: Issue[], parent: PropertyKey[]): [path: PropertyKey[], message: string] {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = [...parent, ...(issue?.path ?? [])];
  if (issue?.code === 'unrecognized_keys') return [[...path, ...issue.keys.slice(0, 1)], issue.message];
  const meant = issue?.code === 'invalid_union' ? issue.errors.find((branch) => !isOtherKind(branch)) : undefined;
  return meant ? firstMistake(meant, path) : [path, issue?.message ?? ''];
}

/** Whether a choice of a union failed because the value is of another kind altogether, such as text for a list. */
function isOtherKind(issues: Issue[]): boolean {
  return issues.some(
    (issue) =>
      issue.path.length === 0 &&
      (issue.code === 'invalid_type' || (issue.code === 'invalid_union' && issue.errors.every(isOtherKind))),
  );
}

const indexes = new WeakMap<YAMLMap, Map<PropertyKey, Pair>>();

/** By key. Each of thousands of suites may have a mistake to place. */
function pairsOf(map: YAMLMap): Map<PropertyKey, Pair> {
  const pairs =
    indexes.get(map) ??
    new Map<PropertyKey, Pair>(
      map.items.flatMap((pair) => (isScalar(pair.key) ? [[String(pair.key.value), pair] as const] : [])),
    );
  indexes.set(map, pairs);
  return pairs;
}

/** Where the deepest key or item of the path that the file has begins. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  let [node, offset]: [unknown, number] = [document.contents, 0];
  for (const key of path) {
    const pair = isMap(node) ? pairsOf(node).get(key) : undefined;
    const start = isSeq(node) ? node.items[Number(key)] : pair?.key;
    if (!start) break;
    offset = (start as Node).range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return offset;
}
