// A harness's kit is what it builds from no commit at all, such as its runner and the packages that this needs.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { copyTree, nameFor } from '../folders.js';
import type { JobContext, Place } from '../job-context.js';
import { keepBuild, runBuild } from './build-side.js';

/** Leaves the kit in the job's folder, from the cache where it can. All repositories share it: none of their code runs here. */
export async function prepareKit(context: JobContext): Promise<void> {
  const { harness, task, cache } = context;
  const { kit } = harness;
  if (!kit) return;
  const dir = join(context.dir, 'kit');
  const key = nameFor(['kit', context.imageId, context.tools.hash, kit.recipe(task)]);
  await mkdir(dir);
  if (await cache.restore(key, join(dir, 'work'))) return;

  const log = (line: string): void => context.log.line(`[harness] ${line}`);
  await context.step('prepare', [], async () => {
    await mkdir(join(dir, 'work'));
    await runBuild(context, dir, { subject: 'Building the harness', log }, (workbench) => kit.build(workbench, task));
  });
  await keepBuild(context, key, dir, log);
}

/** Opens a box with no network on a folder of the job, with its own copy of the kit. */
export async function openWithKit(context: JobContext, dir: string): Promise<Place> {
  const place = await context.openPlace(dir, 'tmp', 'none');
  if (context.harness.kit) await copyTree(join(context.dir, 'kit', 'work'), join(dir, 'tmp', 'kit'));
  return place;
}
