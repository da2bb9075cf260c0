import { join } from 'node:path';
import type { RunnerBuilds, Toolchain } from '@perfbot/build';
import type { Plan } from '@perfbot/config';
import type { JobLog } from '../job-log.js';

/** Lets the harness refuse the request before anything is fetched or built, so that a typo fails in seconds. */
export async function checkRequest(
  { harness, task }: Plan,
  runners: RunnerBuilds,
  toolchain: Toolchain,
  dir: string,
  log: JobLog,
): Promise<void> {
  const check = harness.runner?.checkFor(task);
  if (!check) return;
  await log.step('compile', [], async () => {
    const sandbox = await runners.openSandbox(join(dir, 'check'), toolchain, log.line);
    await check(sandbox.forStep({ subject: 'Checking the snippet' })).finally(sandbox.close);
  });
}
