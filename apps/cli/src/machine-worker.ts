// What a machine that was made for one job runs. The build makes it one file, which the server's boot.mjs fetches.
import { runOneJob } from '@perfbot/worker/one-job';
import { createServiceLog } from './services/service-process.js';
import type { Environment } from './settings/environment.js';
import { readWorkerMachine } from './settings/worker-settings.js';
import { stopSignal } from './stop-signal.js';

interface Joined {
  serverUrl: string;
  name: string;
  credential: string;
  jobId: number;
  deadline: number;
}

export async function work({ credential, ...joined }: Joined, env: Environment): Promise<void> {
  const signal = stopSignal();
  // The machine is thrown away after this job, so where there are no containers, the job may have all of it.
  env.PERFBOT_SANDBOX ||= process.platform === 'linux' ? 'docker' : 'process';
  await runOneJob(
    { ...(await readWorkerMachine(env)), ...joined, token: credential, log: createServiceLog(env) },
    signal,
  );
}
