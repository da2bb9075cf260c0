import { posix } from 'node:path';
import { listed, SLICING_HARNESSES, type SlicingHarness, type Task } from '@perfbot/harnesses';
import { z } from 'zod';
import { historySchema } from './history.js';
import { type Suite, suiteSchema } from './suite.js';
import { commands, keys, list, listOf, named, oneOf, path, paths, repositoryName } from './values.js';
import { FILE_ADVICE } from './workflow-advice.js';

const RUNTIMES = SLICING_HARNESSES.flatMap(({ runtimes }) => runtimes).sort();

const harnessSettings: object = Object.fromEntries(
  SLICING_HARNESSES.flatMap(({ settings }) => settings ?? []).map(({ key, lists }) => {
    const shape = Object.entries(lists).map(([name, description]) => [name, paths.describe(description).optional()]);
    return [key, keys(Object.fromEntries(shape)).optional()];
  }),
);

const settings = {
  targets: list.describe('Where a command with no target runs.').optional(),
  layout: oneOf(['default', 'classic'])
    .describe("The table's columns: `default`, or `classic` for Method, Toolchain, Mean, Error and Ratio.")
    .optional(),
  build: commands
    .describe(
      'Shell commands that replace the automatic install and build, for snippets and for suites with no `build` of their own.',
    )
    .optional(),
  runtime: path
    .refine((value) => RUNTIMES.includes(posix.basename(value)), `expected a path that ends in ${listed(RUNTIMES)}`)
    .describe('The executable that `build` yields, in a repository that is itself a runtime. It may hold *.')
    .optional(),
  ...harnessSettings,
  history: historySchema.describe('What is done about changes that pushes and schedules find.').optional(),
  default: list.describe('The suites that a command runs when it names none. By default it is all of them.').optional(),
  'source-for': listOf(repositoryName, 'owner/name, or a list of them')
    .describe('The repositories whose suites may take this private one as their source, and so read all of it.')
    .optional(),
};

/** Each suite is read by itself, so that a mistake in one leaves the others working. */
export const fileSchema = keys({ ...settings, suites: named(z.unknown()).nullable().optional() }, FILE_ADVICE).refine(
  ({ runtime, build }) => runtime === undefined || build !== undefined,
  { path: ['runtime'], error: 'needs build, with the commands that make it' },
);

export type Config = Omit<z.infer<typeof fileSchema>, 'suites'> & {
  suites: Suite[];
  /** Those with a mistake, which names its line. */
  brokenSuites: { name: string; mistake: string }[];
};

/** A harness's own table. */
export function settingsOf(config: Config, { settings }: SlicingHarness): Task['config']['settings'] {
  return settings && (config as unknown as Record<string, Task['config']['settings']>)[settings.key];
}

/** For editors. It describes the shape, and `perfbot doctor` checks the rest. */
export function configJsonSchema(): object {
  const whole = keys({
    ...settings,
    suites: named(suiteSchema).describe('Benchmarks of the repository, by name.').optional(),
  });
  return { title: 'perfbot.yml', ...z.toJSONSchema(whole, { io: 'input', target: 'draft-7' }) };
}
