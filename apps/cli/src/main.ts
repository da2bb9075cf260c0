import { InputError } from '@perfbot/contracts';
import { CommanderError } from 'commander';
import { createProgram } from './program.js';
import { addSettingsFile } from './settings/settings-file.js';

const program = createProgram(process.env);

// Not for `setup`, which is about to write that file.
program.hook('preSubcommand', (_, command) => (command.name() === 'setup' ? undefined : addSettingsFile(process.env)));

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
