import type { StepSandbox } from '@perfbot/sandbox';
import { filesOf } from '@perfbot/sandbox';
import { z } from 'zod';

/** In the checkout. It holds the manifest, and one folder of assemblies for each framework. */
export const OUTPUT_FOLDER = '.perfbot';
/** In the checkout too, where the sandbox has no lasting folder of NuGet packages. */
export const PACKAGES_FOLDER = '.perfbot-packages';
const PATH = `${OUTPUT_FOLDER}/manifest.json`;

const manifestSchema = z.object({
  /** Those that were built, the default first. */
  frameworks: z.array(z.string()),
  /** The libraries, or the project of benchmarks. */
  assemblies: z.array(z.string()),
  /** For a project of benchmarks, by framework: its own output folder, and the folder of its project file. */
  outputs: z.record(z.string(), z.object({ own: z.string(), project: z.string() })),
  warnings: z.array(z.string()),
});

/** What a build tells the compile step, which may run much later and at another path. */
export type Manifest = z.infer<typeof manifestSchema>;

export function writeManifest(sandbox: StepSandbox, manifest: Manifest): Promise<void> {
  return filesOf(sandbox).write(PATH, JSON.stringify(manifest));
}

export async function readManifest(sandbox: StepSandbox): Promise<Manifest> {
  return manifestSchema.parse(JSON.parse(await filesOf(sandbox).read(PATH)));
}
