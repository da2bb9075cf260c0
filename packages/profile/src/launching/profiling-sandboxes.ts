import type { JobSandbox, JobSandboxes, PerfCapability } from '@perfbot/sandbox';
import type { ComparedSide } from '@perfbot/timing';
import { type Perf, probePerf } from './perf.js';
import type { ProfileSubject } from './subject.js';

/** The sides again, each in a sandbox that serves only for profiling. Only these get the operator's capability. */
export class ProfilingSandboxes {
  readonly #reopened = new Map<JobSandbox, JobSandbox>();
  #perf: Perf | null = null;
  #refusal: string | null = null;

  constructor(
    private readonly sandboxes: JobSandboxes,
    private readonly capability: PerfCapability | null,
    /** Those that the request asks perf to count. */
    private readonly events: string[],
  ) {}

  async reopen<Own extends ProfileSubject>(subject: Own): Promise<Own> {
    const sides: ComparedSide[] = [];
    for (const side of subject.sides) {
      const sandbox = this.#reopened.get(side.sandbox) ?? (await this.#open(side.sandbox));
      this.#reopened.set(side.sandbox, sandbox);
      sides.push({ ...side, sandbox });
    }
    return { ...subject, sides };
  }

  /** All sides have one image, so any of them can tell. */
  async perf(): Promise<Perf> {
    const [sandbox] = this.#reopened.values();
    if (this.#refusal !== null || !sandbox) return { path: null, events: [], notes: [this.#refusal ?? []].flat() };
    const access = { isContainer: this.sandboxes.areContainers, capability: this.capability };
    this.#perf ??= await probePerf(sandbox, this.events, access);
    return this.#perf;
  }

  #open(sandbox: JobSandbox): Promise<JobSandbox> {
    const capability = this.#refusal === null ? this.capability : null;
    return this.sandboxes.reopen(sandbox, capability ?? undefined).catch((error) => {
      if (!capability || sandbox.rules.deadline.signal.aborted) throw error;
      sandbox.log(`The engine refused a container with ${capability}: ${error.message}`);
      const remedy = capability === 'PERFMON' ? ' An older engine needs PERFBOT_PROFILE_CAPABILITY=SYS_ADMIN.' : '';
      this.#refusal = `No hardware counters, only software ones: the container engine refused the capability ${capability}, which perf needs.${remedy}`;
      return this.sandboxes.reopen(sandbox);
    });
  }
}
