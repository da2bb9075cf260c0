import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { GitSource } from '@perfbot/build';
import { isPerfEvent, LIMITS } from '@perfbot/command';
import {
  ConfigError,
  chooseSuites,
  discoverBenchmarks,
  languageOf,
  MAX_CONFIG_BYTES,
  parseConfig,
  suiteNames,
  suiteOfCommands,
  withSuites,
} from '@perfbot/config';
import { CONFIG_PATH, InputError, type Request, type Side, type Snippet } from '@perfbot/contracts';
import { DEFAULT_LANGUAGE, FRAMEWORKS, LANGUAGES, listed, SNIPPET_LANGUAGES } from '@perfbot/harnesses';
import { filesOfCommit } from '../repository-files.js';
import { readTextFile } from '../text-file.js';
import { adviceOnScripts } from './advice-on-scripts.js';

const MAX_SNIPPET_BYTES = 1024 ** 2;

export interface RunOptions {
  base?: string;
  head?: string[];
  list?: boolean;
  repo: string;
  snippet?: string;
  command?: string[];
  suite?: string[];
  param?: string[];
  sourceCommit?: string;
  sandbox?: 'docker' | 'process';
  filter?: string[];
  env?: string[];
  precise?: boolean;
  profile?: boolean;
  perfEvents?: string[];
  config?: string;
  out?: string;
  failOn?: 'worse';
  json?: boolean;
}

export interface Requests {
  /** One for the snippet, or one for each suite. */
  requests: Request[];
  /** Of suites that were asked for and can't run. */
  mistakes: string[];
}

export async function readRequests(
  source: GitSource,
  options: RunOptions,
  sides: Side[],
  harnessArguments: string[],
): Promise<Requests> {
  const snippet = options.snippet === undefined ? null : await readSnippet(options.snippet);
  const request: Request = {
    sides,
    snippet,
    suite: null,
    filters: options.filter ?? [],
    env: readVariables('--env', options.env),
    precise: options.precise ?? false,
    profile: readProfile(options),
    harnessArguments,
    config: await readConfig(source.url, options.config),
  };
  const repository = source.snapshot?.url ?? source.url;
  if (options.command) {
    if (options.command.some((one) => one.trim() === '')) throw new InputError('--command expects a shell command.');
    const config = withSuites(request.config, [suiteOfCommands(options.command)]);
    const configured = suiteNames(parseConfig(request.config));
    const suite = suiteNames(parseConfig(config)).filter((name) => !configured.includes(name));
    return suiteRequests(repository, { ...options, suite }, { ...request, config });
  }
  if (!snippet) return suiteRequests(repository, options, request);
  if (!languageOf(snippet)?.options) refuseHarnessArguments(request);
  return { requests: [request], mistakes: [] };
}

async function suiteRequests(repository: string, options: RunOptions, request: Request): Promise<Requests> {
  const { sourceCommit = null, suite: names = [] } = options;
  if (sourceCommit !== null && !/^([\da-f]{40}|[\da-f]{64})$/.test(sourceCommit))
    throw new InputError(`--source-commit expects a full hash, not ${sourceCommit}.`);
  const config =
    suiteNames(parseConfig(request.config)).length > 0 ? request.config : await discover(repository, options, request);
  const params = readVariables('--param', options.param);
  const wanted = names.flatMap((name) => name.split(','));
  const { suites, mistakes } = asInput(() => chooseSuites(parseConfig(config, options.config), wanted, params));
  if (!suites.some(({ suite }) => languageOf(suite)?.options)) refuseHarnessArguments(request);
  return {
    requests: suites.map(({ suite, params }) => ({
      ...request,
      config,
      suite: { name: suite.name, params, sourceCommit },
    })),
    mistakes,
  };
}

async function discover(repository: string, options: RunOptions, { config, sides }: Request): Promise<string> {
  const found = await discoverBenchmarks(config, await filesOfCommit(repository, sides.at(-1)?.commit ?? ''));
  const advice = adviceOnScripts(found.scripts, options);
  if (found.config === null) {
    const others = `Run \`perfbot init\`, or use --snippet FILE with a line such as ${DEFAULT_LANGUAGE.harness.runner.example}`;
    throw new InputError(`The repository has no suite, and no ${listed(FRAMEWORKS)} benchmarks. ${advice ?? others}`);
  }
  if (advice) console.error(advice);
  return found.config;
}

function refuseHarnessArguments({ harnessArguments: [first] }: Request): void {
  const names = listed(
    LANGUAGES.flatMap(({ name, options }) => (options ? name : [])),
    'and',
  );
  if (first !== undefined)
    throw new InputError(`Unexpected argument ${first}. Only ${names} benchmarks take further options.`);
}

async function readSnippet(path: string): Promise<Snippet> {
  const code = await readTextFile(path, MAX_SNIPPET_BYTES);
  const language = SNIPPET_LANGUAGES.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()))?.id;
  const known = SNIPPET_LANGUAGES.flatMap(({ extensions }) => extensions);
  if (!language) throw new InputError(`The name of ${path} must end in one of ${known.join(' ')}`);
  if (code.trim() === '') throw new InputError(`${path} is empty.`);
  return { language, code };
}

function readProfile({ profile, perfEvents }: RunOptions): Request['profile'] {
  if (!profile && !perfEvents) return undefined;
  const events = [...new Set(perfEvents?.flatMap((list) => list.trim().split(/\s*,\s*/)))];
  const wrong = events.find((event) => !isPerfEvent(event));
  if (wrong !== undefined)
    throw new InputError(`--perf-events expects names of events, such as cycles,instructions, not "${wrong}".`);
  if (events.length > LIMITS.perfEvents)
    throw new InputError(`--perf-events names ${events.length} events, and the limit is ${LIMITS.perfEvents}.`);
  return { events };
}

function readVariables(option: string, assignments: string[] = []): Record<string, string> {
  return Object.fromEntries(
    assignments.map((assignment) => {
      const [, name, value] = /^([A-Za-z_][\w.]*)=(.*)$/s.exec(assignment) ?? [];
      if (name === undefined || value === undefined)
        throw new InputError(`${option} expects NAME=VALUE, not ${assignment}.`);
      return [name, value];
    }),
  );
}

async function readConfig(repository: string, given: string | undefined): Promise<string | null> {
  const path = given ?? join(repository, CONFIG_PATH);
  if (given === undefined && !existsSync(path)) return null;
  const text = await readTextFile(path, MAX_CONFIG_BYTES);
  asInput(() => parseConfig(text, given));
  return text;
}

/** A mistake in the configuration is bad input. */
function asInput<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof ConfigError ? new InputError(error.message) : error;
  }
}
