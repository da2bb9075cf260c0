import type { Command } from 'commander';
import type { Environment } from './environment.js';

export function registerWorker(program: Command, env: Environment): void {
  program
    .command('worker')
    .description("run a server's jobs on this machine")
    .option('--once', 'take one job, and exit')
    .addHelpText(
      'after',
      `
Settings are environment variables. docs/operating.md has them all. These are required:
  PERFBOT_SERVER_URL    where this machine reaches the server
  PERFBOT_WORKER_TOKEN  from perfbot token add, on the server`,
    )
    .action(async ({ once }: { once?: boolean }) => {
      const { readWorkerConnection, readWorkerMachine } = await import('./worker-settings.js');
      const { createServiceLog, listenForStop } = await import('./service-process.js');
      const { runWorker } = await import('./run-worker.js');
      const settings = { ...readWorkerConnection(env), ...(await readWorkerMachine(env)), log: createServiceLog(env) };
      await runWorker({ ...settings, once }, listenForStop());
    });
}
