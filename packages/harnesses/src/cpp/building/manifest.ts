// What the build tells the later steps. CMake writes the checkout's path into all that it makes, and so does this: a
// build that has run the repository's scripts is used again only at the same path.
import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';
import { readText, shell } from '../../common/shell.js';
import { FOLDER } from '../paths.js';
import { linkSchema } from './links.js';

const PATH = `${FOLDER}/manifest.json`;

const slicedSchema = z.object({
  link: linkSchema,
  /** Those of the repository's shared libraries that it loads. */
  libraries: z.array(linkSchema),
  givesValues: z.boolean(),
});
export type Sliced = z.infer<typeof slicedSchema>;

const executableSchema = z.object({
  name: z.string(),
  folder: z.string(),
  files: z.array(z.string()),
  /** The one that CMake has linked. */
  path: z.string(),
  outcome: z.union([
    z.object({ sliced: slicedSchema }),
    /** It follows "because". */
    z.object({ unsliced: z.string() }),
    z.object({ failure: z.string() }),
  ]),
});
export type Executable = z.infer<typeof executableSchema>;

/** The libraries that failed, and were left out of the snippet's link. */
const brokenSchema = z.object({ names: z.array(z.string()), excerpt: z.string() });
export type Broken = z.infer<typeof brokenSchema>;

const manifestSchema = z.object({
  executables: z.array(executableSchema),
  /** `object` is the placeholder's, as the link has it. */
  snippet: z
    .object({
      compiler: z.string(),
      link: linkSchema,
      libraries: z.array(linkSchema),
      object: z.string(),
      broken: brokenSchema.optional(),
    })
    .optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

export async function writeManifest(sandbox: StepSandbox, manifest: Manifest): Promise<void> {
  await shell(sandbox, 'cp "$1" "$2"', await sandbox.write('manifest.json', JSON.stringify(manifest)), PATH);
}

export async function readManifest(sandbox: StepSandbox): Promise<Manifest> {
  const text = await readText(sandbox, PATH);
  try {
    return manifestSchema.parse(JSON.parse(text));
  } catch {
    throw new StepError(`The build has damaged ${PATH}.`);
  }
}
