import { median } from '@perfbot/stats';
import { z } from 'zod';
import type { Entry, Format } from '../format.js';
import { amountSchema, decode, peek } from '../json-shape.js';
import { measure, typicalTime } from '../units.js';

const resultSchema = z.object({
  command: z.string(),
  median: amountSchema,
  mean: amountSchema,
  user: amountSchema,
  system: amountSchema,
  memory_usage_byte: z.array(z.number()).nullish(),
  exit_codes: z.array(z.number().nullable()).nullish(),
  parameters: z.record(z.string(), z.coerce.string()).nullish(),
});
const schema = z.object({ results: z.array(resultSchema) });

type Result = z.infer<typeof resultSchema>;

export const hyperfine: Format = {
  name: 'hyperfine',
  timesProcesses: true,
  json: {
    recognises: (document) =>
      peek(document, 'results', 'length') === 0 || peek(document, 'results', 0, 'command') !== undefined,
    read: (documents) => documents.flatMap((document) => decode(schema, document).results).map(entryOf),
  },
};

function entryOf(result: Result): Entry {
  const name = nameOf(result);
  const codes = result.exit_codes ?? [];
  const errors = codes.filter((code) => code !== 0);
  if (errors.length > 0) {
    const how = errors[0] === null ? 'was ended by a signal' : `exited with status ${errors[0]}`;
    return { name, failure: `The command ${how}: ${errors.length} of ${codes.length} runs failed.` };
  }

  const measures = [typicalTime(result.median, result.mean, 's')];
  // The kernel only samples how CPU time divides between user and system, but counts their sum exactly.
  const { user, system } = result;
  if (typeof user === 'number' && typeof system === 'number') measures.push(measure('cpu', user + system, 's'));
  // Where it can't measure memory, hyperfine writes zeros.
  const peaks = result.memory_usage_byte?.filter((bytes) => bytes > 0) ?? [];
  if (peaks.length > 0) measures.push(measure('memory', median(peaks), 'B', 'smaller'));
  return { name, measures };
}

/** The command does not show which parameters it uses: a value may occur in it by chance. */
function nameOf({ command, parameters }: Result): string {
  const settings = Object.entries(parameters ?? {}).map(([key, value]) => `${key}: ${value}`);
  return settings.length > 0 ? `${command} (${settings.sort().join(', ')})` : command;
}
