import { type Command, Option } from 'commander';

export const decimalOption = (): Option =>
  new Option('--decimal <sign>', 'for a CSV file that leaves 1,234 or 1.234 in doubt').choices(['point', 'comma']);

/** The commands that show what perfbot makes of one file. */
export function addFileCommands(program: Command): void {
  program
    .command('parse')
    .description('show what the bot would make of a comment')
    .argument('[file]', 'the comment; standard input by default')
    .option('--json', 'print one JSON document')
    .option('--tags <a,b>', 'tags that the operator has given to workers', addTags)
    .option('--name <name>', "the bot's name", 'perfbot')
    .action(async (file, flags) => (await import('../parse/explain-comment.js')).explainComment(file, flags));

  program
    .command('read')
    .description("show what perfbot understands of another harness's result file")
    .argument('<file>', 'the result file, or - for standard input')
    .option('--format <name>', 'recognised from the content, except custom-smaller and custom-bigger')
    .option('--checkout <dir>', 'where the benchmarks ran, to keep that path out of their names')
    .option('--json', 'print one JSON document')
    .action(async (file, flags) => (await import('../read/read-results.js')).read(file, flags));

  program
    .command('detect')
    .description('find the changes in a history, in CSV or JSON')
    .argument('<file>', 'labels in the first column, and a column for each series; - for standard input')
    .option('--min-change <percent>', 'the least change to report; by default 1 to 5, by the noise of each series')
    .addOption(decimalOption())
    .option('--json', 'print one JSON document')
    .action(async (file, flags) => (await import('../history/detect.js')).detect(file, flags));
}

function addTags(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...list.split(/[\s,]+/).filter(Boolean)];
}
