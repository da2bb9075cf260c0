import type { Snippet } from '@perfbot/contracts';
import { LANGUAGES, type Language } from '@perfbot/harnesses';
import { z } from 'zod';
import { type Benchmark, benchmarkSchema, slicingOf } from './benchmark.js';
import { timeoutKeys, withOneTimeout } from './timeout.js';
import { triggersSchema } from './triggers.js';
import {
  commands,
  keys,
  list,
  listOf,
  type Mistake,
  matching,
  named,
  oneOf,
  path,
  paths,
  refusing,
  repositoryName,
  text,
  variables,
} from './values.js';
import { SUITE_ADVICE } from './workflow-advice.js';

const MAX_BENCHMARKS = 200;

const sourceSchema = keys({
  repository: repositoryName.describe(
    "owner/name on this repository's forge, or ../name for one beside it. A clone's forge is its remote's.",
  ),
  ref: matching(/^\w[\w./+-]{0,199}$/, "a branch, a tag or a commit's full hash")
    .describe('A branch, a tag or a full hash. By default it is the default branch.')
    .optional(),
  path: path.describe('The folder of the checkout in which it is laid. By default it is its name.').optional(),
}).transform(({ repository, ref, path: folder }) => ({
  repository,
  ref,
  path: folder?.replace(/\/+$/, '') ?? repository.slice(repository.indexOf('/') + 1),
}));

const dataSetSchema = keys({
  url: z.url({ protocol: /^https?$/, error: 'expected an http or https address' }),
  sha256: matching(/^[\da-f]{64}$/i, 'the 64 digits that sha256sum prints').transform((hash) => hash.toLowerCase()),
});
export type DataSet = z.infer<typeof dataSetSchema>;

function* mistakesAmong(benchmarks: Benchmark[]): Generator<Mistake> {
  if (benchmarks.length === 0) yield [[], 'is empty. Add a benchmark'];
  if (benchmarks.length > MAX_BENCHMARKS) yield [[], `has more than ${MAX_BENCHMARKS} entries. Split the suite`];
  const sliced = benchmarks.flatMap((benchmark) => slicingOf(benchmark)?.harness ?? []);
  const names = new Set<string | undefined>();
  for (const [index, benchmark] of benchmarks.entries()) {
    const { name } = benchmark;
    const harness = slicingOf(benchmark)?.harness;
    const rivals = harness?.runner.files ? new Set(sliced.filter(({ runner }) => runner.files)).size : sliced.length;
    if (harness && rivals > 1)
      yield [[index, harness.entry.key], 'needs a build of its own. Give the project a suite of its own'];
    if (harness) continue;
    if (names.has(name)) yield name ? [[index, 'name'], 'is used twice. Rename one'] : [[index], 'needs a name'];
    names.add(name);
  }
}

export const suiteSchema = keys(
  {
    description: text.describe('What `@perfbot help` says about it.').optional(),
    image: matching(/^\w[\w.:/@-]{0,254}$/, "an image's name, such as golang:1.23")
      .describe(
        "The container image in which it is built and measured. By default it is that of its language, or Node's for commands. A target that names a system overrides it.",
      )
      .optional(),
    build: commands
      .describe(
        'Shell commands that build it, run one by one at the root of the checkout. With none here or at the top of the file, a Node package gets the automatic build.',
      )
      .optional(),
    targets: list.describe('Where it runs when a command names no target.').optional(),
    ...timeoutKeys("The time limit of the whole job, such as 90s, 10m or 1h30m. The operator's limits hold too."),
    params: variables
      .describe(
        'Variables and their defaults, which `-param NAME=VALUE` overrides. The build sees only those that its commands name, so changing another builds nothing.',
      )
      .default({}),
    keep: paths
      .describe(
        'Globs of files to keep under `kept/` in the zip, from each side, also after a failure. At most 256 MiB and 10,000 files.',
      )
      .default([]),
    files: paths.describe("Globs of the files that are its benchmarks. Both sides run the head's copy.").default([]),
    source: sourceSchema.describe('Another repository that holds the benchmarks.').optional(),
    data: named(dataSetSchema)
      .describe('Files to fetch once, by their names in $PERFBOT_DATA. Each has a `url` and a `sha256`.')
      .default({}),
    on: triggersSchema.describe('When it runs, besides on request.').default({}),
    'fail-on': oneOf(['worse']).describe('With `worse`, a regression fails its check.').optional(),
    benchmarks: listOf(benchmarkSchema, 'a list of benchmarks, such as - { name: build, run: make }').check(
      refusing(mistakesAmong),
    ),
  },
  SUITE_ADVICE,
).transform(withOneTimeout);

export type Suite = z.infer<typeof suiteSchema> & { name: string };

/** The one whose harness runs it. A suite of commands has none. */
export function languageOf(subject: Snippet | Suite): Language | undefined {
  return LANGUAGES.find(({ snippets, harness }) =>
    'code' in subject
      ? snippets?.some(({ id }) => id === subject.language)
      : harness && subject.benchmarks.some((entry) => harness.entry.key in entry),
  );
}
