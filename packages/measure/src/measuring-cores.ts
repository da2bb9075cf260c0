import { StepError } from '@perfbot/harness';
import type { Report } from '@perfbot/results';
import { allowedCores, moveTo, type PhysicalCore, readTopology } from '@perfbot/sandbox';
import { type JobContext, JobFailure } from './job-context.js';
import type { Stage } from './stage.js';
import { type CoreChoice, chooseCores } from './timing/choose-cores.js';
import { lockCores } from './timing/core-lock.js';

/** Read once, since measuring moves this process off some of the cores. */
let machineTopology: Promise<PhysicalCore[]> | undefined;

export type Pin = (stages: Stage[], set: 'usual' | 'parallel') => Promise<void>;

/** Takes the measuring cores for this job alone, and keeps this process off them until `work` is done. */
export async function withMeasuringCores(
  context: JobContext,
  report: Report,
  work: (pin: Pin, choice: CoreChoice) => Promise<void>,
): Promise<void> {
  const { job, settings, log } = context;
  machineTopology ??= allowedCores().then((allowed) => readTopology(allowed));
  const topology = await machineTopology;
  const choice = chooseCores(topology, settings.cores);
  const pinned = new Map<Stage, string>();
  const pin: Pin = async (stages, set) => {
    const cores = choice[set];
    const others = stages.filter((stage) => pinned.get(stage) !== cores.join());
    if (others.length === 0) return;
    for (const stage of others) pinned.set(stage, cores.join());
    if (cores.length > 0 && (await pinAll(others, cores))) report.machine.pinnedCores = choice.usual;
    else report.warnings.push('The benchmarks could not be pinned to cores, so they were noisier than they need be.');
  };

  const release = await lockCores(process.platform === 'linux' ? choice.locked : [], job.signal, () =>
    log.line('Waiting for another job to leave the measuring cores'),
  );
  const hasMoved = choice.worker.length > 0 && (await moveTo(choice.worker));
  try {
    await work(pin, choice);
  } finally {
    if (hasMoved) await moveTo(topology.flatMap(({ threads }) => threads));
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
