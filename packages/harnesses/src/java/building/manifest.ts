// What a build leaves for the later steps. Its paths start at the root of the checkout, which may be moved.
import type { StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';
import { readText, shell } from '../../common/shell.js';

export const OWN_FOLDER = '.perfbot/java';
const MANIFEST = `${OWN_FOLDER}/manifest.json`;

/** A module of Maven's, a source set of Gradle's, or a jar that holds all that it needs. */
const moduleSchema = z.object({
  folder: z.string(),
  sources: z.array(z.string()),
  classes: z.array(z.string()),
  classPath: z.array(z.string()),
});
const manifestSchema = z.object({
  modules: z.array(moduleSchema),
  /** Why a file or a module's files have no classes, by the file's path. */
  errors: z.record(z.string(), z.object({ message: z.string(), excerpt: z.string() })),
});

export type Module = z.infer<typeof moduleSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

export const isIn = (folder: string, path: string): boolean => folder === '.' || path.startsWith(`${folder}/`);

/** The one whose sources lie closest around the file. */
export function moduleOf(path: string, modules: Module[]): Module | undefined {
  const depthOf = ({ sources }: Module): number =>
    Math.max(-1, ...sources.map((folder) => (!isIn(folder, path) ? -1 : folder === '.' ? 0 : folder.length)));
  return modules.filter((one) => depthOf(one) >= 0).sort((a, b) => depthOf(b) - depthOf(a))[0];
}

export async function writeManifest(sandbox: StepSandbox, manifest: Manifest): Promise<void> {
  await shell(sandbox, 'cp "$1" "$2"', await sandbox.write('manifest.json', JSON.stringify(manifest)), MANIFEST);
}

export const readManifest = async (sandbox: StepSandbox): Promise<Manifest> =>
  manifestSchema.parse(JSON.parse(await readText(sandbox, MANIFEST)));

export const classPathOf = ({ folders }: StepSandbox, entries: string[]): string =>
  entries.map((entry) => `${folders.work}/${entry}`).join(':');
