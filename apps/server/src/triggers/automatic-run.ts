import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RepositoryConfig } from '@perfbot/bot';
import { planWorkload, type Workload } from '@perfbot/bot';
import type { Suite } from '@perfbot/config';
import type { Side } from '@perfbot/contracts';
import { fullName, type RepositoryReader } from '@perfbot/forge';
import type { Context } from '../context.js';
import { hostOf } from '../host.js';
import { addRun, type NewRun } from '../runs/add-run.js';
import { inBatches } from '../store/in-batches.js';
import type { Run } from '../store/index.js';

/** Of one repository. Beyond it, the workers will never catch up. */
const MAX_UNFINISHED_JOBS = 500;

/** Why suites start by themselves, and on what. */
export interface Trigger extends Pick<Run, 'origin' | 'branch' | 'pull' | 'writtenAt'> {
  head: string;
  /** Asked once for each job that is to start. */
  sidesOf(suite: string, target: string[]): Side[];
}

/** A suite's commit is measured once for each origin, however often its trigger is delivered. */
export async function startAutomaticRun(
  context: Context,
  reader: RepositoryReader,
  config: RepositoryConfig,
  suites: Suite[],
  { head, sidesOf, ...trigger }: Trigger,
): Promise<void> {
  const { store, log } = context;
  const { repository } = reader;
  const started = store.jobs.suitesStartedLike({ repository, ...trigger }, head);
  const workloads: Workload[] = [];
  for (const suite of suites.filter(({ name }) => !started.includes(name))) {
    workloads.push(await planWorkload(hostOf(context), reader, config, suite));
    await nextTurn();
  }
  if (workloads.length === 0) return;
  const unfinished = store.jobs.unfinishedAutomatic(repository.id).filter(({ origin }) => origin !== 'backfill');
  const jobs = unfinished.length + workloads.flatMap(({ targets }) => targets).length;
  if (jobs > MAX_UNFINISHED_JOBS) {
    log.warn(
      { repository: fullName(repository), commit: head },
      `A run is left out: the limit is ${MAX_UNFINISHED_JOBS} automatic jobs`,
    );
    return;
  }

  const threadId = trigger.pull === null ? null : store.threads.ensure(repository, trigger.pull).id;
  const run = { ...trigger, repository, threadId, replyThreadId: threadId, requester: null };
  await inBatches(store, workloads, (batch) => {
    // A run has one base, and suites and targets may each have their own.
    const byBase = new Map<string | undefined, { sides: Side[]; workloads: Map<Workload, string[][]> }>();
    for (const workload of batch) {
      for (const target of workload.targets) {
        const sides = sidesOf(workload.name ?? '', target);
        const group = byBase.get(sides[0]?.commit) ?? { sides, workloads: new Map<Workload, string[][]>() };
        group.workloads.set(workload, [...(group.workloads.get(workload) ?? []), target]);
        byBase.set(sides[0]?.commit, group);
      }
    }
    for (const group of byBase.values()) {
      const plan = quietPlan(context, config, group.sides, trigger.pull === null ? null : head);
      addRun(
        context,
        { ...run, plan },
        [...group.workloads].map(([workload, targets]) => ({ ...workload, targets })),
      );
    }
  });
}

/** For a run that no comment asked for. */
export function quietPlan(
  { settings }: Context,
  config: RepositoryConfig,
  sides: Side[],
  pullHead: string | null,
): NewRun['plan'] {
  return {
    asked: null,
    request: { sides, snippet: null, filters: [], env: {}, precise: false, harnessArguments: [], config: config.text },
    configPlace: config.place,
    isCustom: false,
    layout: config.config.layout ?? settings.layout,
    pullHead,
    statusNotes: [],
    resultNotes: [],
  };
}
