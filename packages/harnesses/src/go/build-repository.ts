import { StepError } from '@perfbot/contracts';
import { z } from 'zod';
import { runConfiguredBuild } from '../common/configured-build.js';
import type { BuildResult, BuildSandbox } from '../harness.js';
import type { Task } from '../task.js';
import {
  BUILDER_INSTALL,
  builderProgram,
  cacheVariables,
  failureSchema,
  NOTHING_LOOSE,
  type Sources,
} from './builder.js';

export const SKIPPED_FOLDERS = ['.perfbot', 'vendor', 'testdata', 'node_modules'];
export const TEST_FILE = /_test\.go$/;

const fetchedSchema = z.object({ failure: failureSchema, isComplete: z.boolean() });

async function sourcesOf({ files }: BuildSandbox, { request, paths }: Task): Promise<Sources> {
  if (request.snippet) return { isSnippet: true };
  const listed = await files.list(paths, ['.git', ...SKIPPED_FOLDERS]);
  return { paths: listed.map(({ path }) => path).filter((path) => TEST_FILE.test(path)) };
}

/**
 * Fetches modules, and fills Go's cache. Executables are made anew in each job: they hold the paths of their sources, by
 * which tests find their data, and a cached build may be restored anywhere.
 */
export async function buildRepository(sandbox: BuildSandbox, task: Task): Promise<BuildResult> {
  await sandbox.install(BUILDER_INSTALL);
  await runConfiguredBuild(sandbox, task.config.build ?? [], { env: await cacheVariables(sandbox) });
  const program = await builderProgram(sandbox, 'fetch', await sourcesOf(sandbox, task), {});
  const { failure, isComplete } = fetchedSchema.parse(JSON.parse(await sandbox.run(program)));
  if (failure) throw new StepError(failure.message, failure.excerpt);
  return { ...NOTHING_LOOSE, isLocked: isComplete };
}
