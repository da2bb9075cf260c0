import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task, Workbench } from '@perfbot/harness';
import type { Side } from '@perfbot/results';
import { openWayOut } from '../fence/way-out.js';
import { nameFor, removeTree } from '../folders.js';
import type { JobContext } from '../job-context.js';
import { FENCED } from '../settings.js';
import { checkOut } from './checkout.js';
import { type Git, gitFor } from './git.js';

/** Files that are laid over a commit before it is built. */
export interface Layer {
  /** Stands for its content in the build cache. */
  key: unknown;
  layOver(checkout: string): Promise<void>;
}

/** Leaves the side's commit in `dir/fetched`, unless it is there. None of its code has run, so it may be read. */
export async function fetchSide(context: JobContext, side: Side, dir: string): Promise<string> {
  const fetched = join(dir, 'fetched');
  if (existsSync(fetched)) return fetched;
  await context.step('fetch', [side], async () => {
    const log = context.log.of(side);
    log(`Fetching ${side.commit}`);
    await fetchInto(context, context.job.source.url, side.commit, fetched, log);
  });
  return fetched;
}

export async function fetchInto(
  context: JobContext,
  url: string,
  commit: string,
  dir: string,
  log: Log,
): Promise<void> {
  await mkdir(dir, { recursive: true });
  try {
    await checkOut(
      { git: await jobGit(context), submoduleHosts: context.settings.submoduleHosts, log },
      url,
      commit,
      dir,
    );
  } catch (error) {
    await removeTree(dir);
    throw error;
  }
}

export function jobGit({ job, settings, secondsWithin }: JobContext): Promise<Git> {
  const limit = AbortSignal.timeout(Math.ceil(secondsWithin(settings.limits.buildSeconds) * 1000));
  return gitFor(job.source, settings.hostEnv, AbortSignal.any([job.signal, limit]));
}

/** Leaves a built copy of the side in `dir/work`, from the cache where it can. */
export async function buildSide(context: JobContext, side: Side, dir: string, layers: Layer[]): Promise<void> {
  const { job, cache, harness, task } = context;
  const log = context.log.of(side);
  const work = join(dir, 'work');
  const params = paramsOfBuild(task);
  const inputs = [layers.map((layer) => layer.key), params, task.suite?.data ?? {}];
  const key = nameFor([job.source.id, side.commit, context.imageId, context.tools.hash, harness.recipe(task), inputs]);

  await mkdir(dir, { recursive: true });
  if (await cache.restore(key, work)) return log(`Using the cached build of ${side.commit}`);

  await rename(await fetchSide(context, side, dir), work);
  await context.step('build', [side], async () => {
    for (const layer of layers) await layer.layOver(work);
    log(`Building ${side.commit}`);
    await runBuild(context, dir, { subject: 'The build', log, params }, (workbench) => harness.build(workbench, task));
  });
  await keepBuild(context, key, dir, log);
}

/** A build gets only the parameters that its commands name, so that changing another one builds nothing. */
function paramsOfBuild({ config, suite }: Task): Record<string, string> {
  const words = new Set(config.build?.join(' ').match(/\w+/g));
  return Object.fromEntries(Object.entries(suite?.params ?? {}).filter(([name]) => words.has(name)));
}

type Log = (line: string) => void;

/** Runs a build in `dir/work`, with the build network and the operator's mirrors. */
export async function runBuild(
  { sandbox, settings, openPlace }: JobContext,
  dir: string,
  { subject, log, params }: { subject: string; log: Log; params?: Record<string, string> },
  build: (workbench: Workbench) => Promise<void>,
): Promise<void> {
  await sandbox.grant(join(dir, 'work'));
  const isFenced = sandbox.kind === 'docker' && settings.buildNetwork === FENCED;
  const place = await openPlace(dir, 'home', isFenced ? 'none' : settings.buildNetwork);
  try {
    const env = { ...params, PERFBOT_DATA: place.box.folders.data };
    const plain = place.workbench({ subject, seconds: settings.limits.buildSeconds, env, log });
    const wayOut = await openWayOut(settings, plain, isFenced ? { folder: join(dir, 'home'), log } : null);
    await build(wayOut.workbench).finally(wayOut.close);
  } finally {
    await place.box.close();
    await removeTree(join(dir, 'home'));
  }
}

/** A full disk or an unreadable file costs the next job a build, and this job nothing. */
export async function keepBuild({ cache }: JobContext, key: string, dir: string, log: Log): Promise<void> {
  const note = await cache.store(key, join(dir, 'work')).then(
    (isKept) => (isKept ? null : 'it is larger than the cache'),
    (error) => error.message,
  );
  if (note) log(`The build is not cached: ${note}`);
}
