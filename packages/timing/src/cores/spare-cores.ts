import type { JobSandbox } from '@perfbot/sandbox';
import type { SpareCores } from '../method.js';
import { CorePool } from './core-pool.js';
import type { MeasuringCores } from './measuring-cores.js';

/** A sandbox runs one program at a time, so each core has its own copy of each side's. */
export class SandboxesByCore {
  readonly pool: CorePool;
  readonly #copies = new Map<JobSandbox, Map<number, Promise<JobSandbox>>>();
  isPinned = true;

  constructor(
    private readonly cores: MeasuringCores,
    private readonly reopen: (sandbox: JobSandbox) => Promise<JobSandbox>,
  ) {
    this.pool = new CorePool(cores.apart);
  }

  /** For the benchmark with that place in the order. */
  forRank(rank: number): SpareCores {
    return {
      count: this.cores.apart.length,
      use: (originals, startsOnAll, work) =>
        this.pool.use(rank, async (core) => {
          const sandboxes = await Promise.all(originals.map((one) => this.#copyFor(one, core)));
          const pin = async (cores: number[]): Promise<void> => {
            if (!(await this.cores.pin(sandboxes, cores))) this.isPinned = false;
          };
          await pin(startsOnAll ? this.cores.parallel : [core]);
          return work({ sandboxes, narrow: () => pin([core]) });
        }),
    };
  }

  #copyFor(original: JobSandbox, core: number): Promise<JobSandbox> {
    if (core === this.cores.apart.at(-1)) return Promise.resolve(original);
    const copies = this.#copies.get(original) ?? new Map<number, Promise<JobSandbox>>();
    const copy = copies.get(core) ?? this.reopen(original);
    this.#copies.set(original, copies.set(core, copy));
    return copy;
  }
}
