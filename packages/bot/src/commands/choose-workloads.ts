import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Command } from '@perfbot/command';
import { ConfigError, chooseSuites, languageOf, type SuiteChoice } from '@perfbot/config';
import { forEachInTurns, type RepositoryReader } from '@perfbot/forge';
import type { Host } from '../host.js';
import { paramNeedsSuite, wrongChoice } from '../messages/suites.js';
import type { RepositoryConfig } from '../repository-config.js';
import { Refusal } from './refusal.js';
import { defaultTargets } from './targets.js';
import { brokenWorkload, planWorkload, type Workload } from './workloads.js';

/** A snippet runs alone, unless suites are named beside it. */
export function wantsSuites({ snippet, suites }: Command): boolean {
  return snippet === null || suites.length > 0;
}

export async function chooseWorkloads(
  host: Host,
  reader: RepositoryReader,
  command: Command,
  config: RepositoryConfig,
): Promise<Workload[]> {
  const { snippet, targets } = command;
  const workloads: Workload[] = [];
  if (snippet) {
    const where = targets.length > 0 ? targets : defaultTargets(host, config, null);
    workloads.push({ name: null, planned: null, targets: where, mistake: null });
  }
  if (!wantsSuites(command)) {
    if (Object.keys(command.params).length > 0) throw new Refusal(paramNeedsSuite());
    return workloads;
  }

  const { suites, mistakes } = choose(config, command);
  for (const { suite, params } of suites) {
    workloads.push(await planWorkload(host, reader, config, suite, { targets, params }));
    await nextTurn();
  }
  const chosenMistakes = new Set(mistakes);
  await forEachInTurns(config.config.brokenSuites, (broken) => {
    if (chosenMistakes.has(broken.mistake)) workloads.push(brokenWorkload(config, broken));
  });
  return workloads;
}

/** A suite with a mistake might take a harness's options, and is refused for that mistake. */
export function mayTakeOptions({ snippet }: Command, workloads: Workload[], { config }: RepositoryConfig): boolean {
  const suites = new Map(config.suites.map((suite) => [suite.name, suite]));
  return workloads.some(({ name }) => {
    const subject = name === null ? snippet : suites.get(name);
    return !subject || languageOf(subject)?.options;
  });
}

function choose({ config }: RepositoryConfig, { suites, params }: Command): SuiteChoice {
  try {
    return chooseSuites(config, suites, params);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    // That no chosen suite is sound doesn't stop a snippet.
    if (config.brokenSuites.some(({ mistake }) => mistake === error.message))
      return { suites: [], mistakes: [error.message] };
    throw new Refusal(wrongChoice(error.message));
  }
}
