// One run of Maven or Gradle, which compiles a project and describes its modules.
import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { readText, shell, writeText } from '../../common/shell.js';
import { errorsByFile } from './compiler-errors.js';
import { type Manifest, type Module, OWN_FOLDER } from './manifest.js';
import { aggregatorOf, type Poms, reactorFor } from './poms.js';
import { needsTests, type Project } from './projects.js';

/** javac reports one kind of error at a time, and a file that is set aside may take others with it. */
const MOST_TRIES = 5;
const NOT_MAIN = /(?:^|\/)src\/(?!main\/)[^/]+\//;
/** Such as a shaded jar, a plug-in or an unpacked archive of another module. */
const NEEDS_PACKAGES = /Could not resolve dependencies|not been packaged yet|Failed to parse plugin descriptor/;

export interface Tooling {
  sandbox: StepSandbox;
  /** The checkout's real path, as the tools print it. */
  root: string;
  poms: Poms;
}

async function mavenArguments({ sandbox, poms }: Tooling, project: Project): Promise<string[]> {
  const { modules, files, isWhole } = project;
  const reactor = reactorFor(modules, poms);
  const [first = '.', ...others] = reactor.roots;
  const top = others.length > 0 ? OWN_FOLDER : first;
  const fromTop = (folder: string): string => posix.relative(`/${top}`, `/${folder}`) || '.';
  if (others.length > 0) await writeText(sandbox, `${top}/pom.xml`, aggregatorOf(reactor.roots.map(fromTop)));
  return [
    ...['--file', `./${top}/pom.xml`, '-DskipTests', ...(needsTests(project, poms) ? [] : ['-Dmaven.test.skip=true'])],
    ...(isWhole ? [] : ['--also-make', '--projects', reactor.modules.map((one) => `./${fromTop(one)}`).join(',')]),
    ...(reactor.profiles.length > 0 && files.length > 0 ? ['--activate-profiles', reactor.profiles.join(',')] : []),
  ];
}

/** Its modules' paths are as the tool gave them. `wrapper` is the folder that may have one. */
export async function runTool(tooling: Tooling, project: Project, wrapper = project.folder): Promise<Manifest> {
  const { sandbox, root } = tooling;
  const { tools, scratch } = sandbox.folders;
  const { tool, folder, files, modules, isWhole } = project;
  const absolute = (paths: string[]): string => paths.map((path) => posix.join(root, path)).join('\n');
  const name = `${tool}-${randomUUID()}`;
  const env = {
    PERFBOT_SCRATCH: scratch,
    PERFBOT_DESCRIPTION: await sandbox.write(`${name}.modules`, ''),
    PERFBOT_FILES: await sandbox.write(`${name}.files`, absolute(files)),
    PERFBOT_MODULES: isWhole ? '' : absolute(modules),
  };
  const options = tool === 'maven' ? await mavenArguments(tooling, project) : ['--project-dir', `./${folder}`];
  const errors: Manifest['errors'] = {};
  // Maven resolves every scope only for this phase, even where it skips the tests.
  let goals = tool === 'maven' ? ['test-compile'] : [];

  for (let tries = 1; ; tries++) {
    try {
      await sandbox.run({ command: ['sh', `${tools}/java/build.sh`, tool, `./${wrapper}`, ...options, ...goals], env });
      return { modules: modulesIn(await readText(sandbox, env.PERFBOT_DESCRIPTION)), errors };
    } catch (error) {
      if (!(error instanceof StepError) || error.reason !== 'error' || error.code || tries === MOST_TRIES) throw error;
      const log = await shell(sandbox, 'tail -c 1000000 "$1"', `${scratch}/build.log`);
      const broken = [...errorsByFile(log, root)];
      if (broken.length > 0 && broken.every(([path]) => files.includes(path) || NOT_MAIN.test(path))) {
        for (const [path, excerpt] of broken) errors[path] = { message: "It doesn't compile.", excerpt };
        await shell(sandbox, 'rm -f -- "$@"', ...broken.map(([path]) => path));
      } else if (
        goals[0] === 'test-compile' &&
        tooling.poms.size > 1 &&
        (NEEDS_PACKAGES.test(log) || /does not exist/.test(log))
      ) {
        goals = ['package'];
      } else {
        const excerpt = broken.map(([, text]) => text).join('\n');
        const remedy = broken.length > 0 ? '' : ' If it needs other steps or options, give the suite a `build`.';
        throw new StepError(`${error.message}${remedy}`, excerpt.slice(0, 4000) || error.excerpt);
      }
    }
  }
}

function modulesIn(description: string): Module[] {
  return [...new Set(description.split('\n').filter(Boolean))].map((line) => {
    const [[folder = ''] = [], sources = [], classes = [], classPath = []] = line
      .split('\t')
      .map((paths) => paths.split(':').filter(Boolean));
    return { folder, sources, classes, classPath };
  });
}
