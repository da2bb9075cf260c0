import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { BuildResult, Task } from '@perfbot/harness';
import type { Side } from '@perfbot/results';
import { nameFor, removeTree } from '../folders.js';
import type { JobContext } from '../job-context.js';
import { fetchCommit, fetchSide } from './fetch-side.js';
import { retryOnce } from './machine-faults.js';
import { type Reach, runBuild } from './run-build.js';

/** Files that are laid over a commit before it is built. */
export interface Layer {
  /** Stands for its content in the build cache. */
  key: unknown;
  layOver(checkout: string): Promise<void>;
}

export interface BuildPlan {
  /** With the side's toolchain. */
  context: JobContext;
  side: Side;
  dir: string;
  layers: Layer[];
}

export interface Build extends Pick<BuildResult, 'dependencies' | 'substitutes'> {
  /** Its key holds all that went into it, so that building it again would give the same. */
  isReproducible: boolean;
}

export function keyOf({ context, side, layers }: BuildPlan): string {
  const { job, toolchain, tools, harness, task, settings } = context;
  const inputs = [layers.map((layer) => layer.key), paramsOfBuild(task), task.suite?.data ?? {}];
  const mirrors = [settings.npmRegistry, settings.nugetSource];
  return nameFor([
    job.source.id,
    side.commit,
    toolchain.imageId,
    toolchain.installations,
    tools.hash,
    harness.recipe(task),
    inputs,
    mirrors,
  ]);
}

/** Leaves a new build of the side in `dir/work`. */
export async function buildSide({ context, side, dir, layers }: BuildPlan): Promise<Build> {
  const { job, harness, task, sandbox } = context;
  const log = context.log.of(side);
  const work = join(dir, 'work');
  await mkdir(dir, { recursive: true });
  await removeTree(work);
  await rename(await fetchSide(context, side, dir), work);

  async function build(): Promise<Build> {
    for (const layer of layers) await layer.layOver(work);
    log(`Building ${side.commit}`);
    const options = { subject: 'The build', log, params: paramsOfBuild(task) };
    const { result, reach } = await runBuild(context, dir, options, (workbench) => harness.build(workbench, task));
    const { dependencies, substitutes } = result;
    return { dependencies, substitutes, isReproducible: isReproducible(result, reach, sandbox.kind === 'docker') };
  }
  const clear = (): Promise<void> => removeTree(work).then(() => fetchCommit(context, side, work));
  return context.step('build', [side], () => retryOnce(build, { signal: job.signal, log, clear }));
}

/** An image fixes every program. Outside one, any script can call a compiler that has changed behind its name. */
function isReproducible(result: BuildResult, { mayHaveFetched, hasOpenScripts }: Reach, hasImage: boolean): boolean {
  if (hasOpenScripts || Object.keys(result.substitutes).length > 0) return false;
  return (result.isLocked || !mayHaveFetched) && (hasImage || !result.ranInstallScripts);
}

/** A build gets only the parameters that its commands name, so that changing another one builds nothing. */
function paramsOfBuild({ config, suite }: Task): Record<string, string> {
  const words = new Set(config.build?.join(' ').match(/\w+/g));
  return Object.fromEntries(Object.entries(suite?.params ?? {}).filter(([name]) => words.has(name)));
}
