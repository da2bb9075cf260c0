import { StepError } from '@perfbot/contracts';
import type { BuildSandbox } from '../../harness.js';
import { filesWith } from './choose-targets.js';
import type { Target } from './code-model.js';
import { failureOf, runAll } from './commands.js';
import type { Configured } from './configure-project.js';
import { findUses, withRunner } from './hooks.js';
import { type Link, linkLine, readLinks } from './links.js';
import type { Executable } from './manifest.js';
import { linkOfTarget, type Prepared, prepareRunner, sharedLibrariesOf } from './prepare-runner.js';
import { compileLines, MAY_GIVE_VALUES, objectOf, outputsLinkLine } from './watch-outputs.js';

/** One that doesn't compile doesn't stop the others. */
export async function buildExecutables(sandbox: BuildSandbox, configured: Configured): Promise<Executable[]> {
  const { folder, targets } = configured;
  const prepared = await prepareRunner(sandbox, configured);
  const ofAll = await failureOf(folder.build(targets.map(({ name }) => name)));
  const failures = new Map<Target, StepError>();
  for (const target of ofAll ? targets : []) {
    const failure = targets.length === 1 ? ofAll : await failureOf(folder.build([target.name]));
    if (failure) failures.set(target, failure);
  }
  if (ofAll && failures.size === targets.length) throw new StepError("The benchmarks don't compile.", ofAll.excerpt);

  const links = await readLinks(sandbox);
  const later: Later = { compiles: [], links: [] };
  const executables: Executable[] = [];
  for (const target of targets) {
    const failure = failures.get(target);
    const outcome = failure ? { failure: failure.excerpt } : await addRunner(sandbox, target, links, prepared, later);
    const { name, artifact: path, files } = target;
    if (outcome) executables.push({ name, path, folder: target.folder, files, outcome });
  }
  for (const lines of [later.compiles, later.links]) await runAll(sandbox, lines);
  return executables;
}

/** Lines of shell that all the executables run side by side. */
interface Later {
  compiles: string[];
  links: string[];
}

/** Null for an executable that turns out to have no benchmarks. */
async function addRunner(
  sandbox: BuildSandbox,
  target: Target,
  links: Link[],
  { compiler, obstacle }: Prepared,
  later: Later,
): Promise<Executable['outcome'] | null> {
  const original = linkOfTarget(sandbox, links, target);
  if (!original) return { unsliced: 'the project has its own launcher for links, which hides how they are made' };
  const uses = await findUses(sandbox, original);
  if (!uses.hasBenchmarks) return null;
  const unsliced = obstacle ?? uses.obstacle;
  if (unsliced) return { unsliced };
  const link = await withRunner(sandbox, original, uses);
  if (await failureOf(runAll(sandbox, [linkLine(link)])))
    return { unsliced: "perfbot's runner can't be linked into it" };

  const giving = await filesWith(
    sandbox,
    MAY_GIVE_VALUES,
    target.sources.map(({ path }) => path),
  );
  const watched = target.sources.flatMap(({ path, flags }) => {
    const object = giving.has(path) && objectOf(link, path);
    return object ? { source: path, object, compiler: `${compiler} ${flags}` } : [];
  });
  later.compiles.push(...compileLines(sandbox, link, watched));
  if (watched.length > 0) later.links.push(outputsLinkLine(link, watched));
  return { sliced: { link, libraries: sharedLibrariesOf(sandbox, links, target), givesValues: watched.length > 0 } };
}
