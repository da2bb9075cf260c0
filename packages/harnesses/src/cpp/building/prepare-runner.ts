import { posix } from 'node:path';
import type { BuildSandbox } from '../../harness.js';
import { isLibrary } from './choose-targets.js';
import type { Target } from './code-model.js';
import { failureOf } from './commands.js';
import type { Configured } from './configure-project.js';
import { compileRunner } from './hooks.js';
import { type Link, linkOf } from './links.js';
import { patchHeader } from './patch-header.js';

export interface Prepared {
  /** As shell words, with no flags. */
  compiler: string;
  /** Why nothing can be sliced. It follows "because". */
  obstacle: string | null;
}

/** Before the benchmarks are compiled. */
export async function prepareRunner(sandbox: BuildSandbox, { folder, targets }: Configured): Promise<Prepared> {
  // An external project brings the header only when it is built.
  const external = new Set(
    targets.flatMap(({ dependencies }) => dependencies.filter(({ type }) => type === 'UTILITY')),
  );
  if (external.size > 0) await failureOf(folder.build([...external].map(({ name }) => name)));

  const compiler = await folder.compiler();
  const [source] = targets.flatMap((target) => [target, ...target.dependencies]).flatMap(({ sources }) => sources);
  const withFlags = `${compiler} ${source?.flags ?? ''}`;
  if (!(await patchHeader(sandbox, withFlags)))
    return { compiler, obstacle: 'its Google Benchmark is older than 1.4, or has a loop that perfbot does not know' };
  const failure = await failureOf(compileRunner(sandbox, withFlags));
  return { compiler, obstacle: failure && "perfbot's runner doesn't compile with its Google Benchmark and flags" };
}

export const linkOfTarget = ({ folders }: BuildSandbox, links: Link[], { artifact }: Target): Link | undefined =>
  linkOf(links, posix.resolve(folders.work, artifact));

export const sharedLibrariesOf = (sandbox: BuildSandbox, links: Link[], { dependencies }: Target): Link[] =>
  dependencies
    .filter((one) => one.type === 'SHARED_LIBRARY' && !isLibrary(one))
    .flatMap((one) => linkOfTarget(sandbox, links, one) ?? []);
