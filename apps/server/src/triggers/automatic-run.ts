import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Suite } from '@perfbot/config';
import type { Side } from '@perfbot/contracts';
import { fullName, type RepositoryReader } from '@perfbot/forge';
import type { RepositoryConfig } from '../config/repository-config.js';
import type { Context } from '../context.js';
import { addRun, type NewRun } from '../runs/add-run.js';
import { type Leg, planLeg } from '../runs/legs.js';
import type { Run } from '../store/index.js';

/** Of one repository. Beyond it, the workers will never catch up. */
const MAX_UNFINISHED_JOBS = 500;

/** Why suites start by themselves, and on what. */
export interface Occasion extends Pick<Run, 'origin' | 'branch' | 'pull' | 'writtenAt'> {
  head: string;
  /** Asked once for each job that is to start. */
  sidesOf(suite: string, target: string[]): Side[];
}

/** A suite's commit is measured once for each origin, however often its occasion is delivered. */
export async function startAutomaticRun(
  context: Context,
  reader: RepositoryReader,
  config: RepositoryConfig,
  suites: Suite[],
  { head, sidesOf, ...occasion }: Occasion,
): Promise<void> {
  const { store, log } = context;
  const { repository } = reader;
  const started = store.jobs.suitesStartedLike({ repository, ...occasion }, head);
  const legs: Leg[] = [];
  for (const suite of suites.filter(({ name }) => !started.includes(name))) {
    legs.push(await planLeg(context, reader, config, suite));
    await nextTurn();
  }
  if (legs.length === 0) return;
  const unfinished = store.jobs.unfinishedAutomatic(repository.id).filter(({ origin }) => origin !== 'backfill');
  const jobs = unfinished.length + legs.flatMap(({ targets }) => targets).length;
  if (jobs > MAX_UNFINISHED_JOBS) {
    log.warn(
      { repository: fullName(repository), commit: head },
      `A run is left out: the limit is ${MAX_UNFINISHED_JOBS} automatic jobs`,
    );
    return;
  }

  const threadId = occasion.pull === null ? null : store.threads.ensure(repository, occasion.pull).id;
  const run = { ...occasion, repository, threadId, replyThreadId: threadId, requester: null };
  store.transaction(() => {
    // A run has one base, and suites and targets may each have their own.
    const byBase = new Map<string | undefined, { sides: Side[]; legs: Map<Leg, string[][]> }>();
    for (const leg of legs) {
      for (const target of leg.targets) {
        const sides = sidesOf(leg.name ?? '', target);
        const group = byBase.get(sides[0]?.commit) ?? { sides, legs: new Map<Leg, string[][]>() };
        group.legs.set(leg, [...(group.legs.get(leg) ?? []), target]);
        byBase.set(sides[0]?.commit, group);
      }
    }
    for (const group of byBase.values()) {
      const plan = quietPlan(context, config, group.sides, occasion.pull === null ? null : head);
      addRun(
        context,
        { ...run, plan },
        [...group.legs].map(([leg, targets]) => ({ ...leg, targets })),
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
