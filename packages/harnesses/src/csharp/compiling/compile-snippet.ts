import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { filesOf, nativePath } from '@perfbot/sandbox';
import { PROJECTS_SETTING } from '../building/choose-projects.js';
import { USES_GENERATOR } from '../building/generators.js';
import { majorOf } from '../frameworks.js';
import type { Sdk } from '../sdk.js';
import type { Application } from './application.js';
import { type CompileError, csc, quoteErrors } from './csc.js';
import { clashingUsings, FIRST_USINGS, FURTHER_USINGS, lacksName } from './usings.js';

export const SNIPPET_ASSEMBLY = 'Perfbot.Snippet';
export const SNIPPET_FILE = 'snippet.cs';

const NEEDS_EXECUTABLE = 'CS8805';
const TYPE_IN_TWO_ASSEMBLIES = 'CS0433';
/** The framework's experimental APIs, which are errors until a project opts in. */
const EXPERIMENTS = Array.from({ length: 20 }, (_, index) => `SYSLIB${5001 + index}`);

export interface Source {
  path: string;
  code: string;
}

export function snippetError(errors: CompileError[], code: string): StepError {
  const isAmbiguous = errors.some((error) => error.code === TYPE_IN_TWO_ASSEMBLIES);
  const advice = isAmbiguous
    ? ` To choose between the repository's libraries, list some under ${PROJECTS_SETTING}.`
    : '';
  // The snippet is the same for every side, so where one alone turns it down, that side lacks what it uses.
  const excerpt = quoteErrors(errors, SNIPPET_FILE, code);
  return new StepError(
    `The snippet doesn't compile.${advice}`,
    excerpt,
    'error',
    isAmbiguous ? undefined : 'missing-api',
  );
}

/** The symbols that the SDK defines in a Release build. */
export function defineSymbols(framework: string): string {
  const major = majorOf(framework);
  const since = Array.from({ length: major - 4 }, (_, index) => `NET${index + 5}_0`);
  const orGreater = ['NETCOREAPP2_1', 'NETCOREAPP3_0', 'NETCOREAPP3_1', ...since].map((name) => `${name}_OR_GREATER`);
  return `-define:${['RELEASE', 'TRACE', 'NET', 'NETCOREAPP', `NET${major}_0`, ...orGreater].join(';')}`;
}

/** Compiles the snippet as it was written. What it leaves out comes from other files, so its line numbers stay true. */
export async function compileSnippet(sandbox: StepSandbox, sdk: Sdk, app: Application, source: Source): Promise<void> {
  const { scratch, tools } = sandbox.folders;
  const usingsFile = `${scratch}/usings.cs`;
  const generators = USES_GENERATOR.test(source.code)
    ? await filesOf(sandbox).find({ under: `${app.folder}/generators`, names: ['*.dll'] })
    : [];
  const args = [
    `-out:"${app.folder}/${SNIPPET_ASSEMBLY}.dll"`,
    ...['-optimize', '-deterministic', '-debug:embedded', '-nullable:annotations', `-nowarn:${EXPERIMENTS}`],
    `-pathmap:"${nativePath(`${scratch}/`).replace(/[=,]/g, '$&$&')}=./"`,
    defineSymbols(app.framework),
    ...app.references.map((path) => `-reference:"${path}"`),
    ...generators.map((path) => `-analyzer:"${app.folder}/generators/${path}"`),
    ...[source.path, usingsFile, `${tools}/msbuild/EntryPoints.cs`].map((path) => `"${path}"`),
  ];

  let [usings, target, hasWidened] = [FIRST_USINGS, 'library', false];
  for (;;) {
    await filesOf(sandbox).write(usingsFile, usings.map((name) => `global using global::${name};\n`).join(''));
    const errors = await csc(sandbox, sdk, [`-target:${target}`, ...args]);
    if (errors.length === 0) return;

    const unusable = errors.filter(({ file }) => file === 'usings.cs').map(({ line }) => usings[line - 1]);
    const dropped = [...unusable, ...clashingUsings(errors, usings, source.code)];
    const kept = usings.filter((name) => !dropped.includes(name));
    if (target === 'library' && errors.some(({ code }) => code === NEEDS_EXECUTABLE)) target = 'exe';
    else if (kept.length < usings.length) usings = kept;
    else if (!hasWidened && lacksName(errors)) {
      usings = [...new Set([...usings, ...(await app.namespaces()), ...FURTHER_USINGS])];
      hasWidened = true;
    } else throw snippetError(errors, source.code);
  }
}
