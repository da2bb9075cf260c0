import { Option, type Command as Program } from 'commander';

export const decimalOption = (): Option =>
  new Option('--decimal <sign>', 'for a CSV file that leaves 1,234 or 1.234 in doubt').choices(['point', 'comma']);

export function registerDetect(program: Program): void {
  program
    .command('detect')
    .description('find the changes in a history, in CSV or JSON')
    .argument('<file>', 'labels in the first column, and a column for each series; - for standard input')
    .option('--min-change <percent>', 'the least change to report; by default 1 to 5, by the noise of each series')
    .addOption(decimalOption())
    .option('--json', 'print one JSON document')
    .action(async (file, flags) => {
      const { detect } = await import('./history/detect.js');
      await detect(file, flags);
    });
}
