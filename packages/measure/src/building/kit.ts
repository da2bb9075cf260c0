// A harness's kit is what it builds from no commit at all, such as its runner and the packages that this needs.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { copyTree, nameFor, removeTree } from '../folders.js';
import type { JobContext, Place } from '../job-context.js';
import { retryOnce } from './machine-faults.js';
import { keepBuild, runBuild } from './run-build.js';

/** Sides with one toolchain share one kit. */
function keyOf({ toolchain, tools, harness, task }: JobContext): string {
  const installations = harness.toolchain.map(({ name }) => toolchain.installations[name]);
  return nameFor(['kit', toolchain.imageId, installations, tools.hash, harness.kit?.recipe(task)]);
}

const dirOf = (context: JobContext): string => join(context.dir, `kit-${keyOf(context)}`);

/** Leaves the kit in the job's folder, from the cache where it can. All repositories share it: none of their code runs here. */
export async function prepareKit(context: JobContext): Promise<void> {
  const { job, harness, task, cache } = context;
  const { kit } = harness;
  const [key, dir] = [keyOf(context), dirOf(context)];
  if (!kit || existsSync(dir)) return;
  const work = join(dir, 'work');
  await mkdir(dir);
  if (await cache.restore(key, work)) return;

  const log = (line: string): void => context.log.line(`[harness] ${line}`);
  const build = async (): Promise<void> => {
    await mkdir(work);
    await runBuild(context, dir, { subject: 'Building the harness', log }, (workbench) => kit.build(workbench, task));
  };
  await context.step('prepare', [], () => retryOnce(build, { signal: job.signal, log, clear: () => removeTree(work) }));
  await keepBuild(context, key, dir, log);
}

/** Opens a box with no network on a folder of the job, with its own copy of the kit. */
export async function openWithKit(context: JobContext, dir: string): Promise<Place> {
  const place = await context.openPlace(dir, 'tmp', 'none');
  if (context.harness.kit) await copyTree(join(dirOf(context), 'work'), join(dir, 'tmp', 'kit'));
  return place;
}
