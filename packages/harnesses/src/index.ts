import type { OutputSigns } from '@perfbot/sandbox';
import { createCommandHarness } from './commands/harness.js';
import type { Language } from './language.js';
import { loadLanguages } from './list.js';

export { TIMER_FILES } from './commands/harness.js';
export { withVariables } from './common/benchmark-program.js';
export { CodeMap } from './common/code-map.js';
export { isOwnCode, literalGlob, type RepositoryFiles } from './common/repository-files.js';
export { quoted } from './common/shell.js';
export type * from './harness.js';
export type { FoundScript, FoundSuite, Language } from './language.js';
export { listed, SNIPPET_LANGUAGES, snippetFileOf } from './syntaxes.js';
export type { Task } from './task.js';
export { type Installation, type Pin, type Tool, versionPin } from './toolchain.js';

export const LANGUAGES: readonly Language[] = await loadLanguages();

export const DEFAULT_LANGUAGE = LANGUAGES[0] as Language & Required<Pick<Language, 'harness' | 'examples'>>;

export const SLICING_HARNESSES = LANGUAGES.flatMap(({ harness }) => harness ?? []);

export const commandHarness = createCommandHarness(LANGUAGES, DEFAULT_LANGUAGE.harness);

/** The libraries whose benchmarks run with no configuration. */
export const FRAMEWORKS = LANGUAGES.flatMap(({ frameworks }) => frameworks ?? []);

export const BUILD_VARIABLES = Object.fromEntries(
  LANGUAGES.flatMap(({ buildVariables }) => Object.entries(buildVariables ?? {})),
);

export const SERVER_SAMPLERS = LANGUAGES.flatMap(({ serverSampler }) => serverSampler ?? []);

export const SERVER_SAMPLER_FILES = Object.fromEntries(SERVER_SAMPLERS.flatMap(({ files }) => Object.entries(files)));

export const OUTPUT_SIGNS: OutputSigns = {
  outOfMemory: LANGUAGES.flatMap(({ outputSigns }) => outputSigns?.outOfMemory ?? []),
  noise: LANGUAGES.flatMap(({ outputSigns }) => outputSigns?.noise ?? []),
};
