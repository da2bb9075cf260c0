// The worker of a machine that was made for one job. Nothing that it imports knows of Redis.
import { MACHINE_API } from '@perfbot/contracts/machine';
import { prepareWorker } from './prepare-worker.js';
import { retry } from './server-client.js';
import type { WorkerSettings } from './settings.js';

const LEAVE_MS = 3000;
/** Of the machine's life, for handing in what has been measured. */
const [SPARE_SHARE, MOST_SPARE_SECONDS] = [0.2, 300];

export interface OneJobSettings extends Omit<WorkerSettings, 'queue' | 'once'> {
  jobId: number;
  /** When the machine ends itself. */
  deadline: number;
}

/** Resolves when the job is over, or the signal has aborted. Rejects if the machine can't run it. */
export async function runOneJob({ jobId, deadline, ...settings }: OneJobSettings, signal: AbortSignal): Promise<void> {
  const limits = { ...settings.pipeline.limits };
  const pipeline = { ...settings.pipeline, limits };
  const { server, loop, log, tagSets } = await prepareWorker({ ...settings, pipeline, once: true }, MACHINE_API);
  log.info({ tagSets }, 'The machine is ready for its job');

  signal.addEventListener('abort', () => void loop.end());
  try {
    await retry(() => loop.register(), signal);
    // Only now, since pulling images and waiting for the server may have taken long.
    const secondsLeft = (deadline - Date.now()) / 1000;
    const usable = Math.floor(secondsLeft - Math.min(SPARE_SHARE * secondsLeft, MOST_SPARE_SECONDS));
    limits.jobSeconds = Math.min(limits.jobSeconds, usable);
    // The server refuses a heartbeat once the job is cancelled, or has passed to another.
    await Promise.race([loop.offer(jobId), loop.sendHeartbeats().catch(() => {})]);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    // It is told first, since a machine that is being shut down may not last.
    const leaving = signal.aborted && server.leave(AbortSignal.timeout(LEAVE_MS)).catch(() => {});
    await Promise.all([leaving, loop.end()]);
  }
}
