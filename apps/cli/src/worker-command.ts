import type { Command } from 'commander';
import type { Environment } from './environment.js';

export function registerWorker(program: Command, env: Environment): void {
  program
    .command('worker')
    .description("run a server's jobs on this machine")
    .addHelpText(
      'after',
      `
Settings are environment variables. docs/operating.md has them all. These are required:
  PERFBOT_SERVER_URL    where this machine reaches the server
  PERFBOT_REDIS_URL     the server's Redis
  PERFBOT_WORKER_TOKEN  the server's token for workers`,
    )
    .action(async () => {
      const { readWorkerConnection, readWorkerMachine } = await import('./worker-settings.js');
      const { createServiceLog, untilStopped } = await import('./service-process.js');
      const { runWorker } = await import('./run-worker.js');
      const settings = { ...readWorkerConnection(env), ...(await readWorkerMachine(env)), log: createServiceLog(env) };
      await runWorker(settings, untilStopped());
    });
}
