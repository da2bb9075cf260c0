import {
  decodeConfigWith,
  firstMistakes,
  type Host,
  nothingCouldRun,
  type ReadConfig,
  Refusal,
  type RepositoryConfig,
  type Workload,
} from '@perfbot/bot';
import { formatTarget, LIMITS } from '@perfbot/command';
import { ConfigError, discoverBenchmarks, parseConfig } from '@perfbot/config';
import { CONFIG_PATH } from '@perfbot/contracts';
import type { RepositoryReader } from '@perfbot/forge';
import type { Inputs } from '../inputs.js';
import type { Plan, PlannedJob } from '../plan.js';
import type { WorkflowRun } from '../workflow-run.js';
import { parseRunners, type Runner, runnerFor, runnerTable, unservedTargets } from './runners.js';

/** The Action, as the rules for a command see it, with its runners. */
export interface Planner extends Host {
  runners: Runner[];
  shards: number;
}

const readConfig: ReadConfig = async ({ text, fileName }) => {
  try {
    return parseConfig(text, fileName);
  } catch (error) {
    if (error instanceof ConfigError) return error.message;
    throw error;
  }
};

async function standingConfig(reader: RepositoryReader | null): Promise<RepositoryConfig> {
  return decodeConfigWith(readConfig, { kind: 'default-branch' }, (await reader?.file(CONFIG_PATH)) ?? null);
}

export function createPlanner({ client }: WorkflowRun, { name, shards, ...inputs }: Inputs): Planner {
  const runners = parseRunners(inputs.runners);
  let own: Promise<RepositoryConfig> | undefined;
  return {
    name,
    runners,
    shards,
    defaultTargets: [],
    layout: 'default',
    knownTags: () => [...new Set(runners.flatMap(({ tags }) => tags))],
    targetTable: () => runnerTable(runners),
    configs: {
      async read({ id, owner, name }) {
        if (id !== client.repository.id) return standingConfig(await client.reader.lookUp(owner, name));
        own ??= standingConfig(client.reader);
        return own;
      },
      operatorFile: async () => undefined,
    },
    readConfig,
    discover: (text, paths, read) => discoverBenchmarks(text, { paths, read }),
    headSightings: () => [],
  };
}

/** A job for each target and shard. A broken suite and an unserved target are refused alone, in Markdown. */
export function planJobs(
  { runners }: Planner,
  workloads: Workload[],
  shards: number,
): Pick<Plan, 'jobs' | 'leftOut'> & { refusals: string[] } {
  const byTarget = new Map<string, Omit<PlannedJob, 'shard'>>();
  const unserved: string[][] = [];
  for (const { planned, targets } of workloads.filter(({ mistake }) => mistake === null)) {
    for (const target of targets) {
      const [key, runner] = [formatTarget(target.toSorted()), runnerFor(runners, target)?.label];
      if (runner === undefined) unserved.push(target);
      else byTarget.set(key, { target, runner, suites: [...(byTarget.get(key)?.suites ?? []), planned] });
    }
  }
  const refusals = [
    ...firstMistakes(workloads.flatMap(({ mistake }) => mistake ?? [])),
    ...(unserved.length > 0 ? [unservedTargets(unserved, runners)] : []),
  ];
  if (byTarget.size === 0) throw new Refusal(nothingCouldRun(refusals));
  if (byTarget.size > LIMITS.targets)
    throw new Refusal(nothingCouldRun([`The suites have more than ${LIMITS.targets} targets among them.`]));
  const jobs = [...byTarget.values()].flatMap((job) =>
    Array.from({ length: shards }, (_, index) => ({ ...job, shard: { index, count: shards } })),
  );
  const leftOut = workloads
    .filter(({ mistake, targets }) => mistake !== null || targets.some((target) => unserved.includes(target)))
    .map(({ failsOnWorse = false }) => ({ failsOnWorse }));
  return { jobs, leftOut, refusals };
}
