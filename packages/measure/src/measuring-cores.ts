import { StepError } from '@perfbot/harness';
import type { Report } from '@perfbot/results';
import { allowedCores, moveSelfTo } from '@perfbot/sandbox';
import { type JobContext, JobFailure } from './job-context.js';
import type { Stage } from './stage.js';
import { defaultCores, lockCores } from './timing/core-lock.js';

/** Read once, since measuring moves this process off some of them. */
let machineCores: Promise<number[]> | undefined;

export type Pin = (stages: Stage[]) => Promise<void>;

/** Takes the measuring cores for this job alone, and keeps this process off them until `work` is done. */
export async function withMeasuringCores(
  context: JobContext,
  report: Report,
  work: (pin: Pin) => Promise<void>,
): Promise<void> {
  const { job, settings, log } = context;
  machineCores ??= allowedCores();
  const allowed = await machineCores;
  const cores = settings.cores ?? defaultCores(allowed);
  const pinned = new Set<Stage>();
  const pin: Pin = async (stages) => {
    const fresh = stages.filter((stage) => !pinned.has(stage));
    if (fresh.length === 0) return;
    for (const stage of fresh) pinned.add(stage);
    if (cores.length > 0 && (await pinAll(fresh, cores))) report.machine.pinnedCores = cores;
    else report.warnings.push('The benchmarks could not be pinned to cores, so they were noisier than they need be.');
  };

  const lockable = process.platform === 'linux' ? cores : [];
  const release = await lockCores(lockable, job.signal, () =>
    log.line('Waiting for another job to leave the measuring cores'),
  );
  const others = allowed.filter((core) => !cores.includes(core));
  const hasMoved = others.length > 0 && (await moveSelfTo(others));
  try {
    await work(pin);
  } finally {
    if (hasMoved) await moveSelfTo(allowed);
    release();
  }
}

async function pinAll(stages: Stage[], cores: number[]): Promise<boolean> {
  try {
    return (await Promise.all(stages.map(({ launcher }) => launcher.box.pin(cores)))).every(Boolean);
  } catch (error) {
    throw new JobFailure(
      'prepare',
      [],
      new StepError(`Can't use the cores ${cores.join(',')}.`, (error as Error).message),
    );
  }
}
