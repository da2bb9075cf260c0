import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { runConfiguredBuild } from '../../common/configured-build.js';
import { shell } from '../../common/shell.js';
import type { BuildResult, BuildSandbox } from '../../harness.js';
import type { Task } from '../../task.js';
import { keepLibraries } from './keep-libraries.js';
import { classPathOf, type Manifest, type Module, moduleOf, OWN_FOLDER, writeManifest } from './manifest.js';
import { type BuildFiles, librariesOf, projectsOf, readBuildFiles } from './projects.js';
import { runTool, type Tooling } from './run-tool.js';

export const SOURCE = /\.(?:java|kt)$/;
export const SKIPPED_FOLDERS = ['node_modules', '.perfbot', '.gradle'];

const JMH_FOLDER = `${OWN_FOLDER}/jmh`;
/** A zip has its names in the clear. */
const FIND_JARS = `find . -name '*.jar' ! -path './.*' | sort | while read -r jar; do
  if grep -q META-INF/BenchmarkList "$jar" && grep -q org/openjdk/jmh/Main.class "$jar"; then echo "$jar"; fi; done`;

export async function buildRepository(sandbox: BuildSandbox, { config, paths: globs }: Task): Promise<BuildResult> {
  const root = (await shell(sandbox, 'rm -rf "$1"; mkdir -p "$1"; pwd -P', OWN_FOLDER)).trimEnd();
  if (config.build) await runConfiguredBuild(sandbox, config.build);
  const buildFiles = await readBuildFiles(sandbox.files);
  const tooling = { sandbox, root, poms: buildFiles.poms };
  const listed = globs.length > 0 ? await sandbox.files.list(globs, ['.git', ...SKIPPED_FOLDERS]) : [];
  const paths = listed.map(({ path }) => path).filter((path) => SOURCE.test(path));

  const jars = config.build && paths.length > 0 ? await ownJars(tooling) : [];
  const built =
    globs.length === 0
      ? await buildForSnippet(tooling, buildFiles, config.settings?.projects)
      : await buildFor(jars.length > 0 ? [] : paths, tooling, buildFiles);
  const { modules, dependencies } = await keepLibraries(sandbox, root, [...jars, ...built.modules]);
  const manifest = { modules, errors: built.errors };
  await generate(sandbox, manifest, paths);
  await writeManifest(sandbox, manifest);
  // Neither tool has a lock file as a rule, and both allow versions that move.
  return { isLocked: false, ranInstallScripts: false, dependencies, substitutes: {} };
}

/** Those that the repository's own commands have made, and that hold benchmarks with all that they need. */
async function ownJars({ sandbox, root }: Tooling): Promise<Module[]> {
  const jars = (await shell(sandbox, FIND_JARS)).split('\n').filter(Boolean);
  return jars.map((jar) => {
    const folder = posix.join(root, posix.dirname(jar).replace(/\/(?:target|build\/libs)$/, ''));
    return { folder, sources: [folder, root], classes: [], classPath: [posix.join(root, jar)] };
  });
}

/** A project that fails stops no other. */
async function buildFor(paths: string[], tooling: Tooling, buildFiles: BuildFiles): Promise<Manifest> {
  const all: Manifest = { modules: [], errors: {} };
  const projects = projectsOf(paths, buildFiles);
  const failures: StepError[] = [];
  for (const project of projects) {
    try {
      const { modules, errors } = await runTool(tooling, project);
      all.modules.push(...modules);
      Object.assign(all.errors, errors);
    } catch (error) {
      if (!(error instanceof StepError) || error.code || failures.push(error) === projects.length) throw error;
      for (const path of project.files) all.errors[path] = { message: error.message, excerpt: error.excerpt };
    }
  }
  return all;
}

/** The first module is JMH. */
async function buildForSnippet(tooling: Tooling, buildFiles: BuildFiles, named?: string[]): Promise<Manifest> {
  const { sandbox } = tooling;
  const libraries = librariesOf(named, buildFiles);
  const modules: Module[] = [];
  for (const project of libraries) modules.push(...(await runTool(tooling, project)).modules);

  await shell(sandbox, 'cp -R "$1" "$2"; chmod -R u+w "$2"', `${sandbox.folders.tools}/java/jmh`, JMH_FOLDER);
  const { tool = 'maven', folder = '.' } = libraries[0] ?? {};
  const project = { tool, folder: JMH_FOLDER, modules: [JMH_FOLDER], files: [], isWhole: true };
  const jmh = await runTool({ ...tooling, poms: new Map([[JMH_FOLDER, '']]) }, project, folder);
  return { modules: [...jmh.modules, ...modules], errors: {} };
}

/** Adds JMH's generated code to each module that has benchmarks and lacks it. */
async function generate(sandbox: BuildSandbox, { modules, errors }: Manifest, paths: string[]): Promise<void> {
  const { tools, work } = sandbox.folders;
  for (const [index, module] of modules.entries()) {
    const own = paths.filter((path) => moduleOf(path, modules) === module);
    if (own.length === 0) continue;
    const output = `${OWN_FOLDER}/generated/${index}`;
    const folders = module.classes.map((folder) => `${work}/${folder}`);
    const command = ['sh', `${tools}/java/generate.sh`, output, classPathOf(sandbox, module.classPath), ...folders];
    await sandbox.run({ command, env: {} }).catch((error: unknown) => {
      if (!(error instanceof StepError) || error.code) throw error;
      for (const path of own) errors[path] ??= { message: "JMH can't generate its code.", excerpt: error.excerpt };
    });
    module.classPath.unshift(output);
  }
}
