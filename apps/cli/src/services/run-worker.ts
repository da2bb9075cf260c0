import { blameInputFor } from '@perfbot/contracts';
import { startWorker, type WorkerSettings, WorkerStartError } from '@perfbot/worker';
import type { Environment } from '../settings/environment.js';
import { readWorkerConnection, readWorkerMachine } from '../settings/worker-settings.js';
import { createServiceLog, listenForStop, type Stop } from './service-process.js';

/** Works until told to stop, or until the server dismisses the worker, which is a failure. */
export async function runWorker(settings: WorkerSettings, stop: Stop): Promise<void> {
  const { log, pipeline } = settings;
  const worker = await startWorker(settings).catch(blameInputFor(WorkerStartError));
  const sandbox = pipeline.sandbox.kind === 'docker' ? 'containers' : 'plain processes, with no isolation';
  log.info({ worker: worker.name, tagSets: worker.tagSets }, `The worker is ready. Jobs run in ${sandbox}.`);

  void stop.asked.then(() => {
    log.info('Stopping once any job under way is done. A second signal hands that back to the queue.');
    worker.drain();
  });
  const dismissal = await Promise.race([stop.insisted, worker.stopped]);
  await worker.close();
  if (dismissal !== null) {
    log.error(dismissal);
    process.exitCode = 1;
  }
}

/** `perfbot worker`, with its settings from the variables. */
export async function joinServer(once: boolean | undefined, env: Environment): Promise<void> {
  const settings = { ...readWorkerConnection(env), ...(await readWorkerMachine(env)), log: createServiceLog(env) };
  await runWorker({ ...settings, once }, listenForStop());
}
