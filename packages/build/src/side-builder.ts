import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Plan } from '@perfbot/config';
import { type Side, StepError } from '@perfbot/contracts';
import type { BuildResult, BuildSandbox, Install } from '@perfbot/harnesses';
import { type JobSandboxes, moveTree, nameFor, removeTree, type SandboxFiles } from '@perfbot/sandbox';
import type { Submodule } from './git/checkout.js';
import { warningOf } from './git/missing-submodules.js';
import type { GitRepository } from './git/repository.js';
import { hashesOf, readInputs, removeInputs, writeInputs } from './installs/install-folder.js';
import type { Installed, JobInstalls } from './installs/job-installs.js';
import { retryOnce } from './machine-faults.js';
import type { NetworkSettings } from './network/build-network.js';
import { type BuildStep, type Reach, runBuild } from './run-build.js';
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
  /** Its key and its install hold all that went into it, so that building it again would give the same. */
  isReproducible: boolean;
  /** Outside a container a script may write down its own path, which in another place would lead to another side's files. */
  isRelocatable: boolean;
  install: Installed | null;
  warnings: string[];
  missingSubmodules: Submodule[];
}

/** Fetches and builds one side at a time. It caches no build. */
export class SideBuilder {
  constructor(
    private readonly job: Plan,
    private readonly repository: GitRepository,
    private readonly sandboxes: JobSandboxes,
    private readonly network: NetworkSettings,
    readonly installs: JobInstalls,
  ) {}

  /** An image fixes every program, and the path of the checkout. */
  get hasImage(): boolean {
    return this.sandboxes.areContainers;
  }

  keyOf({ side, toolchain, layers }: BuildPlan): string {
    const { harness, task, suite } = this.job;
    const inputs = [layers.map((layer) => layer.key), suite?.data ?? {}];
    return nameFor([this.#surroundings(toolchain), side.commit, harness.recipe(task), inputs]);
  }

  /** `outdated` is the id of an install that it must not use again. */
  async build({ side, dir, toolchain, layers }: BuildPlan, outdated?: string): Promise<Build> {
    const { job, repository, sandboxes, network, hasImage } = this;
    const log = repository.log.of(side);
    const work = join(dir, 'work');
    await mkdir(dir, { recursive: true });
    await removeTree(work);
    moveTree(await repository.checkOut(side, dir), work);

    const build = async (): Promise<Build> => {
      for (const layer of layers) await layer.layOver(work);
      log(`Building ${side.commit}`);
      const step = { dir, toolchain, subject: 'The build', log, ...variablesOfBuild(job) };
      const made: { install: Installed | null } = { install: null };
      const { result, reach } = await runBuild(sandboxes, network, step, (sandbox) => {
        const install: BuildSandbox['install'] = async (wanted) => {
          made.install = await this.#install(wanted, sandbox.files, step, outdated);
        };
        return job.harness.build({ ...sandbox, install }, job.task);
      });
      const { install } = made;
      const missingSubmodules = repository.missingSubmodules(side);
      return {
        install,
        dependencies: result.dependencies,
        substitutes: { ...install?.substitutes, ...result.substitutes },
        warnings: [...(install?.warnings ?? []), ...(result.warnings ?? [])],
        missingSubmodules,
        isReproducible: missingSubmodules.length === 0 && isReproducible(result, reach, hasImage),
        isRelocatable: hasImage || !reach.hasOpenScripts,
      };
    };
    const { signal } = repository.deadline;
    const clear = (): Promise<void> => removeTree(work).then(() => repository.fetchSide(side, work));
    const explain = (error: unknown): never => {
      const lacks = repository.missingSubmodules(side).map(warningOf);
      if (!(error instanceof StepError) || lacks.length === 0) throw error;
      throw new StepError([error.message, ...lacks].join(' '), error.excerpt, error.reason, error.code);
    };
    return repository.log.step('build', [side], () => retryOnce(build, { signal, log, clear }).catch(explain));
  }

  /** What a build or an install gets from outside the commit. */
  #surroundings({ imageId, installations }: Toolchain): unknown {
    const tools = [imageId, installations, this.sandboxes.tools.hash, this.network.mirrors];
    return [this.repository.source.id, tools, variablesOfBuild(this.job)];
  }

  /** Its key has every byte that it sees, so a pull request can make only the install that any commit with those would get. */
  async #install(install: Install, files: SandboxFiles, step: BuildStep, outdated?: string): Promise<Installed> {
    const inputs = await readInputs(install, files);
    const key = nameFor(['install', this.#surroundings(step.toolchain), hashesOf(inputs), install.recipe]);
    return this.installs.provide(key, join(step.dir, 'work'), { outdated, log: step.log }, async (dir) => {
      await writeInputs(inputs, join(dir, 'work'));
      const { result, reach } = await runBuild(
        this.sandboxes,
        this.network,
        { ...step, dir, subject: 'The install' },
        install.run,
      );
      await removeInputs(inputs, install, join(dir, 'work'));
      return { ...result, isLocked: result.isLocked || !reach.mayHaveFetched };
    });
  }
}

/** An image fixes every program. Outside one, a script can call a compiler that has changed behind its name. */
function isReproducible(result: BuildResult, { mayHaveFetched, hasOpenScripts }: Reach, hasImage: boolean): boolean {
  if (hasOpenScripts && (hasImage || !result.isSelfContained)) return false;
  if (Object.keys(result.substitutes).length > 0) return false;
  return (result.isLocked || !mayHaveFetched) && (hasImage || !result.ranInstallScripts);
}

/**
 * A build gets only the parameters that its commands name, so that changing another one builds nothing. So it is with
 * the request's variables where a runtime is built, since those are mostly that runtime's switches.
 */
function variablesOfBuild({ task: { config, request }, suite }: Plan): Pick<BuildStep, 'params' | 'variables'> {
  const words = new Set(config.build?.join(' ').match(/\w+/g));
  const named = (all: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(all).filter(([name]) => words.has(name)));
  return { params: named(suite?.params ?? {}), variables: config.runtime ? named(request.env) : request.env };
}
