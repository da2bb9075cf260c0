import { parseConfig } from '@perfbot/config';
import { type Harness, StepError, type Task } from '@perfbot/harness';
import { dotnetHarness } from '@perfbot/harness-dotnet';
import { javascriptHarness } from '@perfbot/harness-js';
import type { Request } from '@perfbot/results';
import { commandHarness } from './command-harness/command-harness.js';
import type { PipelineSettings } from './settings.js';

/** The request with its configuration read, and its suite's build and parameters in force. */
export function taskOf(request: Request): Task {
  const config = parseConfig(request.config);
  if (request.snippet) return { request, config, suite: null };
  const suite = config.suites.find(({ name }) => name === request.suite?.name);
  if (!suite) {
    const mistake = config.brokenSuites.find(({ name }) => name === request.suite?.name)?.mistake;
    throw new StepError(mistake ?? 'The request has no snippet, and names no suite of the configuration.');
  }
  return {
    request,
    config: { ...config, build: suite.build ?? config.build },
    suite: { ...suite, params: { ...suite.params, ...request.suite?.params } },
  };
}

function isCSharp({ request, suite }: Task): boolean {
  return request.snippet?.language === 'csharp' || Boolean(suite?.benchmarks.some((one) => one.benchmarkdotnet));
}

export function imageOf(request: Request, images: PipelineSettings['images']): string {
  const task = taskOf(request);
  return task.suite?.image ?? (isCSharp(task) ? images.csharp : images.javascript);
}

export function harnessFor(task: Task): Harness {
  if (isCSharp(task)) return dotnetHarness;
  return task.request.snippet || task.suite?.benchmarks.some((one) => one.javascript)
    ? javascriptHarness
    : commandHarness;
}
