import { type Document, isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { type Config, configSchema } from './config.js';

export const CONFIG_PATH = '.github/perfbot.yml';
export const MAX_CONFIG_BYTES = 256 * 1024;

/** Its message is plain text, which may quote the file. */
export class ConfigError extends Error {}

/** Reads a repository's configuration. No file is the same as an empty one. */
export function parseConfig(text: string | null): Config {
  if (text === null) return {};
  if (Buffer.byteLength(text) > MAX_CONFIG_BYTES) {
    throw new ConfigError(`${CONFIG_PATH} is over the limit of ${MAX_CONFIG_BYTES / 1024} KiB.`);
  }
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const mistake = (offset: number, message: string): ConfigError =>
    new ConfigError(`${CONFIG_PATH}, line ${lineCounter.linePos(offset).line}: ${message}.`);

  const [syntaxError] = document.errors;
  if (syntaxError) throw mistake(syntaxError.pos[0], syntaxError.message);
  const parsed = configSchema.safeParse(valueIn(document) ?? {});
  const [issue] = parsed.error?.issues ?? [];
  if (!issue) return parsed.data ?? {};

  const isUnknownKey = issue.code === 'unrecognized_keys';
  const path = isUnknownKey ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  const reason = isUnknownKey ? `unknown key. The keys here are ${keysAt(issue.path).join(', ')}` : issue.message;
  throw mistake(offsetOf(document, path), path.length > 0 ? `${path.join('.')}: ${reason}` : reason);
}

function valueIn(document: Document): unknown {
  try {
    return document.toJS();
  } catch (error) {
    // An alias without its anchor, or so many aliases that they would fill the memory.
    throw new ConfigError(`${CONFIG_PATH}: ${(error as Error).message}.`);
  }
}

/** Where the deepest key of the path that the file has begins. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const keys = isMap(parent) ? parent.items.map(({ key }) => key).filter(isScalar) : [];
  const key = keys.find(({ value }) => String(value) === String(path.at(-1)));
  return key?.range?.[0] ?? offsetOf(document, path.slice(0, -1));
}

function keysAt(path: PropertyKey[]): string[] {
  let shape: z.ZodRawShape = configSchema.shape;
  for (const key of path) {
    const field = shape[String(key)];
    const inner = field instanceof z.ZodOptional ? field.unwrap() : field;
    shape = inner instanceof z.ZodObject ? inner.shape : {};
  }
  return Object.keys(shape);
}
