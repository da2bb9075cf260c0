import { type Request, StepError } from '@perfbot/contracts';
import { commandHarness, type Harness, type Task } from '@perfbot/harnesses';
import { slicingOf } from './benchmark.js';
import { type Config, settingsOf } from './config.js';
import { parseConfig } from './parse-config.js';
import { languageOf, type Suite } from './suite.js';

/** A request, with its configuration read. */
export interface Plan {
  harness: Harness;
  task: Task;
  /** With the request's parameters in force. Null for a snippet. */
  suite: Suite | null;
}

export function planOf(request: Request): Plan {
  const config = parseConfig(request.config);
  const suite = request.snippet ? null : suiteOf(request, config);
  const sliced = suite?.benchmarks.flatMap((entry) => slicingOf(entry) ?? []) ?? [];
  const subject = request.snippet ?? suite;
  const harness = subject ? languageOf(subject)?.harness : undefined;
  if (request.snippet && !harness)
    throw new StepError(`This worker can't run a snippet in ${request.snippet.language}. Upgrade it.`);
  const own = {
    build: suite?.build ?? config.build,
    runtime: config.runtime,
    settings: harness && settingsOf(config, harness),
  };
  return {
    harness: harness ?? commandHarness,
    task: {
      request,
      config: own,
      paths: sliced.flatMap(({ paths }) => paths),
      hasCommands: sliced.length < (suite?.benchmarks.length ?? 0),
    },
    suite,
  };
}

function suiteOf(request: Request, { suites, brokenSuites }: Config): Suite {
  const suite = suites.find(({ name }) => name === request.suite?.name);
  if (suite) return { ...suite, params: { ...suite.params, ...request.suite?.params } };
  const mistake = brokenSuites.find(({ name }) => name === request.suite?.name)?.mistake;
  throw new StepError(mistake ?? 'The request has no snippet, and names no suite of the configuration.');
}
