// Builds the repository's libraries, and an executable that shows how a snippet is to be compiled and linked with them.
import { StepError } from '@perfbot/contracts';
import type { BuildSandbox } from '../../harness.js';
import { VENDORED } from '../paths.js';
import { isLibrary } from './choose-targets.js';
import { readTargets, type Target } from './code-model.js';
import { failureOf } from './commands.js';
import type { Configured, Search } from './configure-project.js';
import { readLinks } from './links.js';
import type { Broken, Manifest } from './manifest.js';
import { linkOfTarget, prepareRunner, sharedLibrariesOf } from './prepare-runner.js';
import { objectOf } from './watch-outputs.js';

const TARGET = 'perfbot_snippet';
const ADVICE = 'To choose between them, list some under cmake.libraries.';

const choose = (targets: Target[]): Target[] => targets.filter(({ name }) => name === TARGET);

/** Without an installed Google Benchmark, the project's own comes with its benchmarks. */
export const snippetSearch = (libraries: string[]): Search => ({
  wishes: [
    { benchmarks: false, tests: false },
    { benchmarks: true, tests: false },
    { benchmarks: true, tests: true },
  ],
  variables: { PERFBOT_SNIPPET: 'ON', PERFBOT_LIBRARIES: libraries.join(';'), PERFBOT_VENDORED: VENDORED.join('|') },
  choose: async (targets) => choose(targets),
});

export async function buildForSnippet(
  sandbox: BuildSandbox,
  configured: Configured,
  warnings: string[],
): Promise<Manifest['snippet']> {
  const { folder } = configured;
  const { compiler, obstacle } = await prepareRunner(sandbox, configured);
  if (obstacle) throw new StepError(`A snippet can't run here, because ${obstacle}.`);
  const failure = await failureOf(folder.build([TARGET]));
  const broken = failure ? await buildWithoutBroken(configured, failure) : undefined;
  if (broken)
    warnings.push(`The snippet can't use ${broken.names.join(', ')}, which failed to build. The log says why.`);
  const [target] = broken ? choose(await readTargets(sandbox, folder.path)) : configured.targets;

  const links = await readLinks(sandbox);
  const [source] = target?.sources ?? [];
  const link = target && linkOfTarget(sandbox, links, target);
  const object = link && source && objectOf(link, source.path);
  if (!object) throw new StepError("A snippet can't run here, because the project has its own launcher for links.");
  return {
    compiler: `${compiler} ${source.flags}`,
    link,
    object,
    libraries: sharedLibrariesOf(sandbox, links, target),
    broken,
  };
}

/** The snippet may need none of the libraries that fail. */
async function buildWithoutBroken({ folder, targets }: Configured, { excerpt }: StepError): Promise<Broken> {
  const libraries = targets
    .flatMap(({ dependencies }) => dependencies)
    .filter((one) => one.type.endsWith('_LIBRARY') && !isLibrary(one));
  const broken: string[] = [];
  for (const { name } of libraries) if (await failureOf(folder.build([name]))) broken.push(name);
  const error = new StepError(`The repository's libraries don't build. ${ADVICE}`, excerpt);
  if (broken.length === 0 || broken.length === libraries.length) throw error;
  await folder.configure({ PERFBOT_BROKEN: broken.join(';') });
  if (await failureOf(folder.build([TARGET]))) throw error;
  return { names: broken, excerpt };
}
