import type { Command as Program } from 'commander';
import type { Environment } from './environment.js';

export function registerBackup(program: Program, env: Environment): void {
  program
    .command('backup')
    .description("write the server's database and its jobs' files to a zip, also while it runs")
    .argument('<file>')
    .action(async (file) => (await import('./backup/back-up.js')).backUp(file, env));
  program
    .command('restore')
    .description('fill a new data folder from a backup')
    .argument('<file>')
    .action(async (file) => (await import('./backup/restore.js')).restore(file, env));
}
