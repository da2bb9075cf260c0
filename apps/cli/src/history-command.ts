import { Option, type Command as Program } from 'commander';
import { decimalOption } from './detect-command.js';
import type { Environment } from './environment.js';

export function registerHistory(program: Program, env: Environment): void {
  const history = program.command('history').description("export, import and backfill the server's history");
  const onBranch = (name: string): Program =>
    history
      .command(name)
      .option('--repo <owner/name>', 'needed when the server knows more than one')
      .option('--branch <name>', "the repository's default branch by default");

  onBranch('export')
    .description("print a branch's history as CSV, with a row for each commit")
    .option('--suite <name>', 'only this suite')
    .option('--machine <target>', 'only this kind of machine, such as linux_x64')
    .option('--json', 'print one JSON document instead')
    .action(async (flags) => {
      const { exportHistory } = await import('./history/export-history.js');
      exportHistory(flags, env);
    });

  onBranch('import')
    .description("add results from CSV, an export, or github-action-benchmark's data.js")
    .argument('<file>', 'the file, or - for standard input')
    .option('--suite <name>', 'the suite that they belong to')
    .option('--machine <target>', 'the kind of machine that measured them, such as linux_x64')
    .addOption(new Option('--better <way>', 'for a series whose unit does not tell').choices(['smaller', 'bigger']))
    .addOption(decimalOption())
    .action(async (file, flags) => {
      const { importHistory } = await import('./history/import-history.js');
      await importHistory(file, flags, env);
    });

  history
    .command('backfill')
    .description("have the running server measure a range of a branch's past")
    .argument('<range>', 'oldest first, such as v1.0...main')
    .requiredOption('--repo <owner/name>', 'the repository')
    .option('--branch <name>', "the repository's default branch by default")
    .option('--suite <name...>', 'by default, those that run on a push or a schedule')
    .option('--every <n>', 'only every so many commits, counted from the last')
    .action(async (range, flags) => {
      const { backfill } = await import('./history/backfill.js');
      await backfill(range, flags, env);
    });
}
