import { InputError } from '@perfbot/contracts';
import { FormatError } from '@perfbot/formats/quantities';
import { TABLE_LIMITS } from '@perfbot/history';
import { spellControls } from '../read/render-reading.js';
import { readTextFile } from '../text-file.js';

/** `-` is standard input. A file that `read` refuses is the user's mistake. */
export async function readFile<Reading>(file: string, read: (text: string) => Reading): Promise<Reading> {
  const text = await readTextFile(file === '-' ? null : file, TABLE_LIMITS.size);
  try {
    return read(text);
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new InputError(spellControls(`Can't read ${file === '-' ? 'standard input' : file}. ${error.message}`));
  }
}
