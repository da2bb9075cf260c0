import type { JobContext } from '../job-context.js';
import type { Pin } from '../measuring-cores.js';
import type { Stage } from '../stage.js';
import { type Perf, probePerf } from './perf.js';

/** The sides again, each in a box of this pass's own. Only these get the operator's capability. */
export class ProfilingStages {
  readonly #stages = new Map<Stage, Stage>();
  #perf: Perf | null = null;
  #refusal: string | null = null;

  constructor(
    private readonly context: JobContext,
    private readonly pin: Pin,
  ) {}

  async of<Member extends { stage: Stage }>(cast: Member[], isParallel: boolean): Promise<Member[]> {
    const members: Member[] = [];
    for (const member of cast) {
      const stage = this.#stages.get(member.stage) ?? (await this.#open(member.stage));
      this.#stages.set(member.stage, stage);
      members.push({ ...member, stage });
    }
    await this.pin(
      members.map(({ stage }) => stage),
      isParallel ? 'parallel' : 'usual',
    );
    return members;
  }

  /** All sides have one image, so any of them can tell. */
  async perf(): Promise<Perf> {
    const { sandbox, settings, task } = this.context;
    const [stage] = this.#stages.values();
    if (this.#refusal !== null || !stage) return { path: null, events: [], notes: [this.#refusal ?? []].flat() };
    const surroundings = { isContainer: sandbox.kind === 'docker', capability: settings.profileCapability };
    this.#perf ??= await probePerf(stage, task.request.profile?.events ?? [], surroundings);
    return this.#perf;
  }

  async #open(stage: Stage): Promise<Stage> {
    const { context } = this;
    const capability = this.#refusal === null ? context.settings.profileCapability : null;
    const box = await context.reopen(stage.launcher.box, capability ?? undefined).catch((error) => {
      context.job.signal.throwIfAborted();
      if (!capability) throw error;
      context.log.line(`The engine refused a container with ${capability}: ${error.message}`);
      const remedy = capability === 'PERFMON' ? ' An older engine needs PERFBOT_PROFILE_CAPABILITY=SYS_ADMIN.' : '';
      this.#refusal = `No hardware counters, only software ones: the container engine refused the capability ${capability}, which perf needs.${remedy}`;
      return context.reopen(stage.launcher.box, undefined);
    });
    return { ...stage, launcher: { ...stage.launcher, box } };
  }
}
