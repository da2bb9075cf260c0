import type { Command as Program } from 'commander';

export function registerHistory(program: Program): void {
  program.command('history').description("work on the history in the server's data folder");
}
