import { InputError } from '@perfbot/contracts';
import { FormatError, LIMITS, type Reading, readResults } from '@perfbot/formats';
import { readTextFile } from '../text-file.js';
import { asJson, renderReading, spellControls } from './render-reading.js';

interface Flags {
  json?: boolean;
  format?: string;
  checkout?: string;
}

export async function read(file: string, flags: Flags): Promise<void> {
  const reading = await readingOf(file === '-' ? null : file, flags);
  console.log(flags.json ? asJson(reading) : renderReading(reading));
  if (reading.failed.length > 0) process.exitCode = 1;
}

async function readingOf(path: string | null, { format, checkout }: Flags): Promise<Reading> {
  const text = await readTextFile(path, LIMITS.size);
  try {
    return readResults(text, { format, checkout });
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new InputError(spellControls(`Can't read ${path ?? 'standard input'}. ${error.message}`));
  }
}
