import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Plan } from '@perfbot/config';
import { copyTree, type JobSandbox, type JobSandboxes, nameFor, removeTree } from '@perfbot/sandbox';
import type { BuildCache } from './build-cache.js';
import type { BuildLog } from './build-log.js';
import { retryOnce } from './machine-faults.js';
import type { NetworkSettings } from './network/build-network.js';
import { runBuild } from './run-build.js';
import type { Toolchain } from './toolchains/installations.js';

/** What a harness builds from no commit at all. All repositories share it in the cache: none of their code runs here. */
export class RunnerBuilds {
  /** `dir` is the job's folder. */
  constructor(
    private readonly job: Plan,
    private readonly dir: string,
    private readonly sandboxes: JobSandboxes,
    private readonly network: NetworkSettings,
    private readonly cache: BuildCache,
    private readonly log: BuildLog,
  ) {}

  /** Leaves the runner for a toolchain in the job's folder. */
  async provide(toolchain: Toolchain): Promise<void> {
    const { harness, task } = this.job;
    const prebuild = harness.runner?.prebuild;
    const { key, dir, work } = this.#placeOf(toolchain);
    if (!prebuild || existsSync(dir)) return;
    await mkdir(dir);
    if (await this.cache.restore(key, work)) return;

    const log = (line: string): void => this.log.line(`[harness] ${line}`);
    const step = { dir, toolchain, subject: 'Building the harness', log };
    const build = (): Promise<unknown> =>
      runBuild(this.sandboxes, this.network, step, (sandbox) => prebuild.build(sandbox, task));
    const { signal } = this.sandboxes.rules.deadline;
    await this.log.step('prepare', [], () => retryOnce(build, { signal, log, clear: () => removeTree(work) }));
    await this.cache.keep(key, work, log);
  }

  /** Opens a sandbox with no network on a folder of the job, with its own copy of a runner that has been provided. */
  async openSandbox(dir: string, toolchain: Toolchain, log: (line: string) => void): Promise<JobSandbox> {
    const sandbox = await this.sandboxes.open({ dir, environment: toolchain, log });
    if (this.job.harness.runner?.prebuild)
      await copyTree(this.#placeOf(toolchain).work, join(dir, 'tmp', 'runner-build'));
    return sandbox;
  }

  #placeOf({ imageId, installations }: Toolchain): { key: string; dir: string; work: string } {
    const { harness, task } = this.job;
    const used = harness.toolchain.map(({ name }) => installations[name]);
    const key = nameFor(['runner', imageId, used, this.sandboxes.tools.hash, harness.runner?.prebuild?.recipe(task)]);
    const dir = join(this.dir, `runner-${key}`);
    return { key, dir, work: join(dir, 'work') };
  }
}
