import { InputError } from '@perfbot/contracts';
import { Command, CommanderError } from 'commander';
import { addFileCommands } from './commands/files.js';
import { addOperatingCommands } from './commands/operating.js';
import { addRepositoryCommands } from './commands/repository.js';
import { MANIFEST } from './own-files.js';
import { addSettingsFile } from './settings/settings-file.js';

const program = new Command('perfbot')
  .description('A benchmark bot for GitHub, Gitea and Forgejo')
  .version(MANIFEST.version)
  .exitOverride();

// Not for `setup`, which is about to write that file.
program.hook('preSubcommand', (_, command) => (command.name() === 'setup' ? undefined : addSettingsFile(process.env)));

// Each command loads its code only when it runs, so that every start is quick.
addRepositoryCommands(program, process.env);
addFileCommands(program);
addOperatingCommands(program, process.env);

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
