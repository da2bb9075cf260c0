import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Command } from '@perfbot/command';
import { ConfigError, chooseSuites, type SuiteChoice } from '@perfbot/config';
import { forEachInTurns, type RepositoryReader } from '@perfbot/forge';
import type { RepositoryConfig } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { type Leg, planLeg } from '../runs/legs.js';
import { defaultTargets } from '../runs/targets.js';
import { brokenSuite, paramNeedsSuite, wrongChoice } from '../words/suites.js';
import { Refusal } from './refusal.js';

/** A snippet runs alone, unless suites are named beside it. */
export function wantsSuites({ snippet, suites }: Command): boolean {
  return snippet === null || suites.length > 0;
}

export async function chooseLegs(
  context: Context,
  reader: RepositoryReader,
  command: Command,
  config: RepositoryConfig,
): Promise<Leg[]> {
  const { snippet, targets } = command;
  const legs: Leg[] = [];
  if (snippet) {
    const where = targets.length > 0 ? targets : defaultTargets(context, config, null);
    legs.push({ name: null, planned: null, targets: where, mistake: null });
  }
  if (!wantsSuites(command)) {
    if (Object.keys(command.params).length > 0) throw new Refusal(paramNeedsSuite());
    return legs;
  }

  const { suites, mistakes } = choose(config, command);
  for (const { suite, params } of suites) {
    legs.push(await planLeg(context, reader, config, suite, { targets, params }));
    await nextTurn();
  }
  const chosenMistakes = new Set(mistakes);
  await forEachInTurns(config.config.brokenSuites, ({ name, mistake }) => {
    if (chosenMistakes.has(mistake))
      legs.push({ name, planned: null, targets: [[]], mistake: brokenSuite(config.place, name, mistake) });
  });
  return legs;
}

/** A suite with a mistake might be C#, and is refused for that mistake. */
export function mayRunCSharp({ snippet }: Command, legs: Leg[], { config }: RepositoryConfig): boolean {
  const suites = new Map(config.suites.map((suite) => [suite.name, suite]));
  return legs.some(({ name }) => {
    if (name === null) return snippet?.language === 'csharp';
    const suite = suites.get(name);
    return suite?.benchmarks.some((one) => 'benchmarkdotnet' in one) ?? true;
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
