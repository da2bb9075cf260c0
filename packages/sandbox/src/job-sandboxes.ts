import { addAbortListener } from 'node:events';
import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Tools } from './install-tools.js';
import { JobSandbox, type SandboxEnvironment, type SandboxRules } from './job-sandbox.js';
import type { Folders, PerfCapability, SandboxBackend } from './sandbox.js';
import { adoptLinks } from './system/trees.js';

export interface Opening {
  /** Its `work` is the checkout. */
  dir: string;
  environment: SandboxEnvironment;
  log: (line: string) => void;
  /** A sandbox for a build has this network, and `dir/home` for its scratch folder. Any other has none, and `dir/tmp`. */
  buildNetwork?: string;
}

/** Opens the sandboxes of one job, and closes them all when it is cancelled. */
export class JobSandboxes {
  readonly #opened = new Map<JobSandbox, Opening>();

  constructor(
    private readonly backend: SandboxBackend,
    readonly tools: Tools,
    private readonly dataDir: string,
    readonly rules: Omit<SandboxRules, 'isContainer'>,
  ) {
    // Node keeps a signal of `AbortSignal.any` for as long as it has a listener, and with it the whole job.
    addAbortListener(rules.deadline.signal, () => void this.closeAll());
  }

  get areContainers(): boolean {
    return this.backend.kind === 'docker';
  }

  async open(opening: Opening): Promise<JobSandbox> {
    const { work, scratch } = this.#foldersOf(opening);
    if ((await mkdir(work, { recursive: true })) || opening.buildNetwork) await this.backend.grant(work);
    await adoptLinks(work);
    await mkdir(scratch);
    await chmod(scratch, 0o755);
    await this.backend.grant(scratch);
    return this.#start(opening);
  }

  /** Another sandbox on the same folders. */
  reopen(sandbox: JobSandbox, capability?: PerfCapability): Promise<JobSandbox> {
    const opening = this.#opened.get(sandbox);
    if (!opening) throw new Error("The sandbox is not one of this job's.");
    return this.#start(opening, capability);
  }

  async closeAll(): Promise<void> {
    const close = (sandbox: JobSandbox): Promise<void> =>
      sandbox.close().catch((error) => sandbox.log(`Could not remove a container: ${error.message}`));
    await Promise.all([...this.#opened.keys()].map(close));
  }

  #foldersOf({ dir, buildNetwork }: Opening): Folders {
    const scratch = join(dir, buildNetwork ? 'home' : 'tmp');
    return { work: join(dir, 'work'), scratch, tools: this.tools.folder, data: this.dataDir };
  }

  async #start(opening: Opening, capability?: PerfCapability): Promise<JobSandbox> {
    const { environment, buildNetwork: network = 'none', log } = opening;
    const { memoryBytes, processes } = this.rules.limits;
    const folders = this.#foldersOf(opening);
    const bare = await this.backend.open({
      image: environment.imageId,
      folders,
      network,
      memoryBytes,
      processes,
      capability,
    });
    const sandbox = new JobSandbox(bare, folders, environment, { ...this.rules, isContainer: this.areContainers }, log);
    this.#opened.set(sandbox, opening);
    this.rules.deadline.signal.throwIfAborted();
    return sandbox;
  }
}
