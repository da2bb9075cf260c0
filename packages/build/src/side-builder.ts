import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Plan } from '@perfbot/config';
import type { Side } from '@perfbot/contracts';
import type { BuildResult } from '@perfbot/harnesses';
import { type JobSandboxes, nameFor, removeTree } from '@perfbot/sandbox';
import type { GitRepository } from './git/repository.js';
import { retryOnce } from './machine-faults.js';
import type { NetworkSettings } from './network/build-network.js';
import { type Reach, runBuild } from './run-build.js';
import type { Toolchain } from './toolchains/installations.js';

/** Files that are laid over a commit before it is built. */
export interface Layer {
  /** Stands for its content in the build cache. */
  key: unknown;
  layOver(checkout: string): Promise<void>;
}

export interface SideFolder {
  side: Side;
  /** The build goes in its `work`. */
  dir: string;
}

export interface BuildPlan extends SideFolder {
  toolchain: Toolchain;
  layers: Layer[];
}

export interface Build extends Pick<BuildResult, 'dependencies' | 'substitutes'> {
  /** Its key holds all that went into it, so that building it again would give the same. */
  isReproducible: boolean;
}

/** Fetches and builds one side at a time. It knows no cache. */
export class SideBuilder {
  constructor(
    private readonly job: Plan,
    private readonly repository: GitRepository,
    private readonly sandboxes: JobSandboxes,
    private readonly network: NetworkSettings,
  ) {}

  /** Outside a container a build may hold its own path, which in another place would lead to another side's files. */
  get isRelocatable(): boolean {
    return this.sandboxes.areContainers;
  }

  keyOf({ side, toolchain, layers }: BuildPlan): string {
    const { harness, task, suite } = this.job;
    const tools = [toolchain.imageId, toolchain.installations, this.sandboxes.tools.hash, this.network.mirrors];
    const inputs = [layers.map((layer) => layer.key), paramsOfBuild(this.job), suite?.data ?? {}];
    return nameFor([this.repository.source.id, side.commit, tools, harness.recipe(task), inputs]);
  }

  async build({ side, dir, toolchain, layers }: BuildPlan): Promise<Build> {
    const { job, repository, sandboxes, network } = this;
    const log = repository.log.of(side);
    const work = join(dir, 'work');
    await mkdir(dir, { recursive: true });
    await removeTree(work);
    await rename(await repository.checkOut(side, dir), work);

    async function build(): Promise<Build> {
      for (const layer of layers) await layer.layOver(work);
      log(`Building ${side.commit}`);
      const step = { dir, toolchain, subject: 'The build', log, params: paramsOfBuild(job) };
      const { result, reach } = await runBuild(sandboxes, network, step, (sandbox) =>
        job.harness.build(sandbox, job.task),
      );
      const { dependencies, substitutes } = result;
      return { dependencies, substitutes, isReproducible: isReproducible(result, reach, sandboxes.areContainers) };
    }
    const { signal } = repository.deadline;
    const clear = (): Promise<void> => removeTree(work).then(() => repository.fetchSide(side, work));
    return repository.log.step('build', [side], () => retryOnce(build, { signal, log, clear }));
  }
}

/** An image fixes every program. Outside one, any script can call a compiler that has changed behind its name. */
function isReproducible(result: BuildResult, { mayHaveFetched, hasOpenScripts }: Reach, hasImage: boolean): boolean {
  if (hasOpenScripts || Object.keys(result.substitutes).length > 0) return false;
  return (result.isLocked || !mayHaveFetched) && (hasImage || !result.ranInstallScripts);
}

/** A build gets only the parameters that its commands name, so that changing another one builds nothing. */
function paramsOfBuild({ task: { config }, suite }: Plan): Record<string, string> {
  const words = new Set(config.build?.join(' ').match(/\w+/g));
  return Object.fromEntries(Object.entries(suite?.params ?? {}).filter(([name]) => words.has(name)));
}
