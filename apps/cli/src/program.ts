import { Command } from 'commander';
import { addFileCommands } from './commands/files.js';
import { addOperatingCommands } from './commands/operating.js';
import { addRepositoryCommands } from './commands/repository.js';
import { MANIFEST } from './own-files.js';
import type { Environment } from './settings/environment.js';

/** Each command loads its code only when it runs, so that every start is quick. */
export function createProgram(env: Environment): Command {
  const program = new Command('perfbot')
    .description('Tells whether a change made your code slower, even on a noisy machine')
    .version(MANIFEST.version)
    .exitOverride();
  addRepositoryCommands(program, env);
  addFileCommands(program);
  addOperatingCommands(program, env);
  return program;
}
