import type { Command as Program } from 'commander';

export function registerParse(program: Program): void {
  program
    .command('parse')
    .description('show what the bot would make of a comment')
    .argument('[file]', 'the comment; standard input by default')
    .option('--json', 'print one JSON document')
    .option('--tags <a,b>', 'tags that the operator has given to workers', addTags)
    .option('--name <name>', "the bot's name", 'perfbot')
    .action(async (file, flags) => (await import('./parse/explain-comment.js')).explainComment(file, flags));
}

function addTags(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...list.split(/[\s,]+/).filter(Boolean)];
}
