// What a build leaves for the steps after it.
import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';
import { readText } from '../common/shell.js';
import { invocationSchema, OWN_FOLDER } from './cargo.js';

export const RECORD = `${OWN_FOLDER}/build.json`;

const targetSchema = z.object({
  path: z.string(),
  /** Empty for a library that holds benchmarks. */
  name: z.string(),
  invocation: invocationSchema,
  hasLibtest: z.boolean(),
  /** Null where it didn't compile, for that error. */
  executable: z.string().nullable(),
  error: z.object({ message: z.string(), excerpt: z.string() }).optional(),
  libraryFolders: z.array(z.string()),
  /** For a snippet: the crate whose items need no import. */
  library: z.string().nullish(),
});
export type BuiltTarget = z.infer<typeof targetSchema>;

const recordSchema = z.object({
  /** As in `rustc 1.80.0`. */
  compiler: z.string(),
  /** The folder of the compiler's standard library. */
  standardLibrary: z.string(),
  targets: z.array(targetSchema),
});
export type BuildRecord = z.infer<typeof recordSchema>;

export async function readRecord(sandbox: StepSandbox): Promise<BuildRecord> {
  const text = await readText(sandbox, RECORD);
  try {
    return recordSchema.parse(JSON.parse(text));
  } catch {
    throw new StepError(`The build has spoilt ${RECORD}.`);
  }
}
