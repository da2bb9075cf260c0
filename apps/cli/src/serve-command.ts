import type { Command } from 'commander';
import type { Environment } from './environment.js';

export function registerServe(program: Command, env: Environment): void {
  program
    .command('serve')
    .description("answer a GitHub App's webhooks, and hand the jobs to workers")
    .addHelpText(
      'after',
      `
Settings are environment variables, which perfbot setup writes to a file. docs/operating.md has them all. An App needs:
  PERFBOT_APP_ID            the GitHub App's id
  PERFBOT_PRIVATE_KEY_FILE  its private key
  PERFBOT_WEBHOOK_SECRET    its webhook secret
  PERFBOT_OWNERS            the users and organisations to serve
  PERFBOT_PUBLIC_URL        where readers of a comment reach this server

Without PERFBOT_REDIS_URL, the server runs a worker of its own.`,
    )
    .action(async () => {
      const { runServer } = await import('./run-server.js');
      await runServer(env);
    });
}
