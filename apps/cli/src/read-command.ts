import type { Reading } from '@perfbot/formats';
import type { Command as Program } from 'commander';
import { InputError } from './input-error.js';
import { asJson, renderReading, spellControls } from './render-reading.js';
import { readTextFile } from './text-file.js';

interface Flags {
  json?: boolean;
  format?: string;
  checkout?: string;
}

export function registerRead(program: Program): void {
  program
    .command('read')
    .description("show what perfbot understands of another harness's result file")
    .argument('<file>', 'the result file, or - for standard input')
    .option('--format <name>', 'recognised from the content, except custom-smaller and custom-bigger')
    .option('--checkout <dir>', 'where the benchmarks ran, to keep that path out of their names')
    .option('--json', 'print one JSON document')
    .action(read);
}

async function read(file: string, flags: Flags): Promise<void> {
  const reading = await readingOf(file === '-' ? null : file, flags);
  console.log(flags.json ? asJson(reading) : renderReading(reading));
  if (reading.failed.length > 0) process.exitCode = 1;
}

async function readingOf(path: string | null, { format, checkout }: Flags): Promise<Reading> {
  const { FormatError, LIMITS, readResults } = await import('@perfbot/formats');
  const text = await readTextFile(path, LIMITS.size);
  try {
    return readResults(text, { format, checkout });
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new InputError(spellControls(`Can't read ${path ?? 'standard input'}. ${error.message}`));
  }
}
