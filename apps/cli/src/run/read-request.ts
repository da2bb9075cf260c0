import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import { CONFIG_PATH, ConfigError, MAX_CONFIG_BYTES, parseConfig } from '@perfbot/config';
import type { Request, Side, Snippet } from '@perfbot/results';
import { InputError } from '../input-error.js';
import { resolveCommit } from '../local-repository.js';
import type { RunOptions } from '../run-command.js';
import { readTextFile } from '../text-file.js';

const MAX_SNIPPET_BYTES = 1024 ** 2;

const LANGUAGES = new Map<string, Snippet['language']>([
  ['.js', 'javascript'],
  ['.mjs', 'javascript'],
  ['.cjs', 'javascript'],
  ['.ts', 'typescript'],
  ['.mts', 'typescript'],
  ['.cts', 'typescript'],
  ['.cs', 'csharp'],
]);

export async function readRequest(
  repository: string,
  options: RunOptions,
  harnessArguments: string[],
): Promise<Request> {
  if (options.suite !== undefined) {
    throw new InputError(`There is no suite named ${options.suite}: this version runs snippets. Use --snippet FILE.`);
  }
  const filters = options.filter ?? [];
  if (options.snippet === undefined && filters.length === 0)
    throw new InputError('Name the benchmarks with --snippet FILE.');
  const snippet = options.snippet === undefined ? null : await readSnippet(options.snippet);
  if (harnessArguments.length > 0 && snippet && snippet.language !== 'csharp') {
    throw new InputError(`Unexpected argument ${harnessArguments[0]}. Only C# benchmarks take further options.`);
  }
  return {
    sides: await readSides(repository, options),
    snippet,
    suite: null,
    filters,
    env: Object.fromEntries((options.env ?? []).map(readVariable)),
    precise: options.precise ?? false,
    harnessArguments,
    config: await readConfig(repository, options.config),
  };
}

async function readSides(repository: string, { base, head }: RunOptions): Promise<Side[]> {
  if (base === undefined && head.length > 1)
    throw new InputError('Several commits need a --base to compare them with.');
  const refs = base === undefined ? head : [base, ...head];
  const commits = await Promise.all(refs.map((ref) => resolveCommit(repository, ref)));
  return commits.map((commit, index) => {
    const role = index === 0 && base !== undefined ? 'base' : 'head';
    return { commit, label: head.length > 1 ? commit.slice(0, 7) : role };
  });
}

async function readSnippet(path: string): Promise<Snippet> {
  const code = await readTextFile(path, MAX_SNIPPET_BYTES);
  const language = LANGUAGES.get(extname(path).toLowerCase());
  if (!language) throw new InputError(`The name of ${path} must end in one of ${[...LANGUAGES.keys()].join(' ')}`);
  if (code.trim() === '') throw new InputError(`${path} is empty.`);
  return { language, code };
}

function readVariable(assignment: string): [string, string] {
  const [, name, value] = /^([A-Za-z_][\w.]*)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined) throw new InputError(`--env expects NAME=VALUE, not ${assignment}.`);
  return [name, value];
}

async function readConfig(repository: string, given: string | undefined): Promise<string | null> {
  const path = given ?? join(repository, CONFIG_PATH);
  if (given === undefined && !existsSync(path)) return null;
  const text = await readTextFile(path, MAX_CONFIG_BYTES);
  try {
    parseConfig(text);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    throw new InputError(error.message.replace(CONFIG_PATH, () => given ?? CONFIG_PATH));
  }
  return text;
}
