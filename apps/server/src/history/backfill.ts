import { notARange, planWorkload, Refusal, resolveRevision } from '@perfbot/bot';
import { type Config, ConfigError, chooseSuites, type Suite } from '@perfbot/config';
import { type Forge, type Repository, readName } from '@perfbot/forge';
import { z } from 'zod';
import type { Context } from '../context.js';
import { hostOf } from '../host.js';
import { isServed } from '../jobs/fleet.js';
import { backfillTooLarge, noSuitesToBackfill, notOnBranch, notServed } from '../messages/backfill.js';
import { unservedTargets } from '../messages/targets.js';
import { addRun } from '../runs/add-run.js';
import { quietPlan } from '../triggers/automatic-run.js';
import { branchSides } from '../triggers/branch-sides.js';
import { MAX_DEPTH } from './branch-sync.js';

/** Of one repository, with those that still wait from before. */
const MAX_JOBS = 500;

export const backfillSchema = z.object({
  owner: z.string(),
  name: z.string(),
  from: z.string(),
  to: z.string(),
  /** Null for the default branch. */
  branch: z.string().nullable(),
  /** None for all that run on a push or a schedule. */
  suites: z.array(z.string()),
  /** Only every so many commits, counted from the last. */
  every: z.number().int().positive(),
});
export type BackfillRequest = z.infer<typeof backfillSchema>;

export interface BackfillAnswer {
  commits: number;
  /** Fewer than asked for where some are measured, or wait, already. */
  jobs: number;
}

/** Queues a range of a branch's past, newest first. It only adds points. Throws a `Refusal`. */
export async function startBackfill(
  context: Context,
  among: Forge[],
  wanted: BackfillRequest,
): Promise<BackfillAnswer> {
  const { store, forges, configs, branchSync } = context;
  const repository = await findServed(context, among, wanted);
  if (!repository) throw new Refusal(notServed(wanted, among));
  const reader = forges.reader(repository);
  const config = await configs.read(repository);
  const suites = chosenSuites(config.config, wanted.suites);

  const branch = wanted.branch ?? repository.defaultBranch;
  const ends = [(await resolveRevision(reader, wanted.from)).id, (await resolveRevision(reader, wanted.to)).id];
  const branchId = await branchSync.update(reader, branch, ends[0]);
  const [from = 0, to = 0] = ends.map((commit) => {
    const position = store.branches.positionOf(branchId, commit);
    if (position === null) throw new Refusal(notOnBranch(commit, branch, MAX_DEPTH));
    return position;
  });
  if (from > to) throw new Refusal(notARange(wanted.from, wanted.to));
  const range = store.branches.between(branchId, from, to).reverse();
  const commits = range.filter((_, index) => index % wanted.every === 0).map(({ commit }) => commit);

  const workloads = await Promise.all(suites.map((suite) => planWorkload(hostOf(context), reader, config, suite)));
  const fleet = context.forecaster.fleet();
  const unserved = workloads.flatMap(({ targets }) => targets).filter((target) => !isServed(fleet, target));
  const mistake = workloads.find((workload) => workload.mistake !== null)?.mistake;
  if (mistake || unserved.length > 0) throw new Refusal(mistake ?? unservedTargets(unserved, fleet));

  const waiting = store.jobs.unfinishedAutomatic(repository.id).filter(({ origin }) => origin === 'backfill');
  const jobs = workloads.flatMap((workload) =>
    workload.targets.flatMap((target) => {
      const suite = workload.name ?? '';
      const anchor = store.branches.anchor(branchId, suite, target);
      const base = anchor !== null && store.branches.positionOf(branchId, anchor) !== null ? anchor : commits[0];
      const known = new Set([
        ...store.branches.measuredBy(branchId, suite, target),
        ...waiting
          .filter((job) => job.branch === branch && job.suite === suite && `${job.target}` === `${target}`)
          .map(({ head }) => head),
      ]);
      // The base gets its point from the others' jobs.
      const heads = commits.filter((commit) => !known.has(commit) && (commit !== base || commits.length === 1));
      return heads.map((head) => ({
        workload: { ...workload, targets: [target] },
        sides: branchSides(head === base ? null : (base ?? null), head),
      }));
    }),
  );
  if (waiting.length + jobs.length > MAX_JOBS)
    throw new Refusal(backfillTooLarge(jobs.length, waiting.length, MAX_JOBS));
  const run = { repository, origin: 'backfill', branch } as const;
  store.transaction(() => {
    for (const { workload, sides } of jobs) {
      addRun(context, { ...run, writtenAt: Date.now(), plan: quietPlan(context, config, sides, null) }, [workload]);
    }
  });
  return { commits: commits.length, jobs: jobs.length };
}

async function findServed({ forges }: Context, among: Forge[], wanted: BackfillRequest): Promise<Repository | null> {
  const { forge: key, owner, name } = readName(wanted);
  for (const forge of among.filter(({ kind }) => (key ?? kind.key) === kind.key)) {
    const repository = forges.serves({ forge: forge.kind.key, owner }) && (await forge.findRepository(owner, name));
    if (repository) return repository;
  }
  return null;
}

function chosenSuites(config: Config, names: string[]): Suite[] {
  if (names.length === 0) {
    const suites = config.suites.filter(({ on }) => on.push ?? on.schedule);
    if (suites.length === 0) throw new Refusal(noSuitesToBackfill());
    return suites;
  }
  try {
    const { suites, mistakes } = chooseSuites(config, names, {});
    if (mistakes[0]) throw new Refusal(mistakes[0]);
    return suites.map(({ suite }) => suite);
  } catch (error) {
    throw error instanceof ConfigError ? new Refusal(error.message) : error;
  }
}
