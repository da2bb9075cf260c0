// Runs the program in `builder/`, which does all that needs Go's own parser or the go command.
import { createHash, randomUUID } from 'node:crypto';
import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';
import { shell } from '../common/shell.js';
import type { BuildResult, Install } from '../harness.js';

/** In the checkout. Go's patterns pass over a folder whose name starts with a dot. */
const FOLDER = '.perfbot/go';

export const failureSchema = z.object({ message: z.string(), excerpt: z.string() }).nullable();

const names = z
  .array(z.string().regex(/^[\p{L}\p{N}_]+$/u))
  .nullable()
  .transform((all) => all ?? []);

const compiledSchema = z.object({
  path: z.string(),
  failure: failureSchema,
  output: z.string(),
  version: z.string(),
  names,
  plain: names,
  isUnsliced: z.boolean(),
  isExcluded: z.boolean(),
});
export type CompiledFile = z.infer<typeof compiledSchema>;

export type Sources = { paths: string[] } | { isSnippet: true; snippet?: string };

/** go.sum fixes every module. */
export const NOTHING_LOOSE: BuildResult = {
  isLocked: true,
  ranInstallScripts: false,
  dependencies: {},
  substitutes: {},
};

const BUILD = `cd "$1"; GO111MODULE=on GOFLAGS= GOWORK=off GOTOOLCHAIN=local CGO_ENABLED=0 GOOS= GOARCH= \\
  exec go build -buildvcs=false -ldflags='-s -w' -o "$2" .`;

export const builderOf = ({ folders }: StepSandbox): string => `${folders.work}/${FOLDER}/builder`;

/** The user's own caches where there are any. A container's home is thrown away, so there they go in the checkout. */
export async function cacheVariables(sandbox: StepSandbox): Promise<Record<string, string>> {
  const { work, scratch } = sandbox.folders;
  if (await shell(sandbox, '[ "$HOME" = "$1" ] || [ ! -w "$HOME" ] || echo own', scratch)) return {};
  return { GOCACHE: `${work}/${FOLDER}/cache`, GOPATH: `${work}/${FOLDER}/path`, GOMODCACHE: '' };
}

/** It needs nothing of a commit, so all share it, and with it the part of the standard library that it has compiled. */
export const BUILDER_INSTALL: Install = {
  files: [],
  texts: {},
  recipe: 'builder',
  async run(sandbox) {
    const version = await shell(sandbox, 'GOTOOLCHAIN=local GOWORK=off go version || true');
    const remedy = "on the path, or set the suite's image to one that has it.";
    if (version === '') throw new StepError(`Go is not installed. Put it ${remedy}`);
    if (/ go1\.(1[0-8]|\d)\b/.test(version))
      throw new StepError(`perfbot needs Go 1.19 or later. Put a newer one ${remedy}`, version.trim());
    const command = ['sh', '-ec', BUILD, 'perfbot', `${sandbox.folders.tools}/go/builder`, builderOf(sandbox)];
    await sandbox.run({ command, env: await cacheVariables(sandbox) });
    return { ...NOTHING_LOOSE, isForOneJob: false, unbuilt: [] };
  },
};

export async function builderProgram(
  sandbox: StepSandbox,
  command: 'fetch' | 'compile',
  sources: Sources,
  variables: Record<string, string>,
): Promise<Program> {
  const caches = await cacheVariables(sandbox);
  // Two entries of a suite may compile one package with different flags.
  const variant = createHash('sha256').update(JSON.stringify(variables)).digest('hex').slice(0, 8);
  const job = {
    ...sources,
    runner: `${sandbox.folders.tools}/go/runner`,
    output: `${FOLDER}/${variant}`,
    keepsCaches: 'GOCACHE' in caches,
  };
  const path = await sandbox.write(`go-${randomUUID()}.json`, JSON.stringify(job));
  return { command: [builderOf(sandbox), command, path], env: { ...caches, ...variables } };
}

export async function compile(
  sandbox: StepSandbox,
  sources: Sources,
  variables: Record<string, string>,
): Promise<CompiledFile[]> {
  const { command, env } = await builderProgram(sandbox, 'compile', sources, variables);
  return z.array(compiledSchema).parse(JSON.parse(await sandbox.run({ command, env: { ...env, GOPROXY: 'off' } })));
}
