import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { registerBackup } from './backup-command.js';
import { registerDetect } from './detect-command.js';
import { registerDoctor } from './doctor-command.js';
import { registerHistory } from './history-command.js';
import { registerInit } from './init-command.js';
import { InputError } from './input-error.js';
import { registerParse } from './parse-command.js';
import { registerPlayground } from './playground-command.js';
import { registerRead } from './read-command.js';
import { registerRun } from './run-command.js';
import { registerServe } from './serve-command.js';
import { addSettingsFile } from './settings-file.js';
import { registerSetup } from './setup-command.js';
import { registerToken } from './token-command.js';
import { registerWorker } from './worker-command.js';

const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const program = new Command('perfbot').description('A benchmark bot for GitHub').version(version).exitOverride();

// Not for `setup`, which is about to write that file.
program.hook('preSubcommand', (_, command) => (command.name() === 'setup' ? undefined : addSettingsFile(process.env)));

registerRun(program, process.env);
registerInit(program);
registerDoctor(program, process.env);
registerParse(program);
registerRead(program);
registerDetect(program);
registerHistory(program, process.env);
registerSetup(program, process.env);
registerServe(program, process.env);
registerWorker(program, process.env);
registerToken(program, process.env);
registerBackup(program, process.env);
registerPlayground(program, process.env);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof InputError || error instanceof CommanderError)) throw error;
  // Commander has already spoken, and also throws after --help and --version.
  if (error instanceof InputError) console.error(error.message);
  if (error instanceof InputError || error.exitCode !== 0) {
    if (process.argv.includes('--json')) console.log(JSON.stringify({ error: error.message }));
    process.exitCode = 2;
  }
}
