// One entry of a suite's `benchmarks`.

import { FORMAT_NAMES } from '@perfbot/formats';
import { listed, SLICING_HARNESSES, type SlicingHarness } from '@perfbot/harnesses';
import { z } from 'zod';
import { SERVICE_METRICS, serviceSchema } from './service.js';
import { timeoutKeys, withOneTimeout } from './timeout.js';
import {
  commands,
  count,
  flag,
  keys,
  listOf,
  type Mistake,
  matching,
  NAME,
  named,
  oneOf,
  path,
  paths,
  pattern,
  percentage,
  refusing,
  text,
  variables,
} from './values.js';
import { BENCHMARK_ADVICE } from './workflow-advice.js';

/** What is measured of any command. */
export const COMMAND_METRICS = ['time', 'cpu', 'memory'] as const;

const METRIC_NAME = { pattern: /^(?!__proto__$)[^\s](.{0,62}[^\s])?$/, expected: 'a name of up to 64 characters' };

const metricSchema = keys({
  pattern: pattern
    .refine((source) => /\((?!\?(?!<[^=!]))/.test(source), 'expected a group around the number, as in "took (.+)"')
    .describe("A regular expression for a line of the command's output. Its group holds the number.")
    .optional(),
  size: paths.describe('Globs of files whose bytes are added up.').optional(),
  parts: named(paths).describe('Globs of parts of the size, each reported under its name.').optional(),
  unit: text
    .describe(
      "The unit of the pattern's number, where there is none in its group, right after it, or in a group named `unit`.",
    )
    .optional(),
  decimal: oneOf(['point', 'comma'])
    .describe('The decimal sign, `point` or `comma`, where the output leaves 1,234 in doubt.')
    .optional(),
  better: oneOf(['smaller', 'bigger'])
    .describe('Which way is better: `smaller` or `bigger`. By default a rate should be big, and anything else small.')
    .optional(),
  threshold: percentage
    .describe(
      'The least change that counts, such as 5%. The default is 1%, or 0% for an exact metric. Peak memory must also change by 1 MiB.',
    )
    .optional(),
  exact: flag.describe('It is the same in every run, so it is measured once.').optional(),
});
export type Metric = z.infer<typeof metricSchema>;

const logSchema = keys({
  file: path.describe("The log. By default it is the command's output.").optional(),
  match: pattern.describe('Only the lines that match this regular expression.').optional(),
  replace: listOf(keys({ pattern, with: z.string('expected text').default('') }), 'a pattern, or a list of them')
    .describe(
      'Replacements that take out what differs in every run, such as addresses. Each has a `pattern`, and what to replace it `with`.',
    )
    .optional(),
  sort: flag.describe('Sort the lines before comparing.').optional(),
});
export type LogSpec = z.infer<typeof logSchema>;

const launching = {
  run: text.describe('The shell command to measure.').optional(),
  steps: named(text, NAME, '{ compile: make, link: make link }')
    .describe('Commands that run in order, and are reported apart and combined.')
    .optional(),
  prepare: commands.describe('Commands that run first on each side, unmeasured. They may start a server.').optional(),
  reset: text.describe('A command that runs before each launch, unmeasured.').optional(),
  env: variables.describe('Variables for both sides.').optional(),
  logs: named(logSchema.nullable().transform((log): LogSpec => log ?? {}))
    .describe('Logs to compare between the sides.')
    .optional(),
};

const variantSchema = keys(launching, BENCHMARK_ADVICE);
export type Variant = z.infer<typeof variantSchema>;

const harnessKeys: object = Object.fromEntries(
  SLICING_HARNESSES.map(({ entry, runner }) => [
    entry.key,
    (runner.files ? paths : path).describe(entry.description).optional(),
  ]),
);

const entrySchema = keys(
  {
    name: matching(/^.{1,200}$/, 'one line of up to 200 characters')
      .describe("The rows' name.")
      .optional(),
    ...harnessKeys,
    optional: flag.describe('A file of benchmarks that loads on no side is a warning, where others load.').optional(),
    service: serviceSchema.describe('An HTTP server, and the requests to measure.').optional(),
    ...launching,
    variants: named(variantSchema.nullable().transform((variant): Variant => variant ?? {}))
      .describe(
        "Ways to run the same thing, by name. Each may have its own `run` or `steps`, `prepare`, `reset`, `env` and `logs`, and finds its name in $PERFBOT_VARIANT. They share a side's checkout.",
      )
      .optional(),
    size: metricSchema.shape.size,
    parts: metricSchema.shape.parts,
    format: oneOf(FORMAT_NAMES)
      .describe(
        "The command is another harness, with results in this format. A `name` is then optional, and goes before the harness's own names.",
      )
      .optional(),
    output: path
      .describe(
        "A glob of the harness's result files, which are deleted before each launch. By default its standard output is read.",
      )
      .optional(),
    metrics: named(
      metricSchema.nullable().transform((metric): Metric => metric ?? {}),
      METRIC_NAME,
    )
      .describe('What to report. By default it is `time`, `cpu` and `memory`, or all that the format has.')
      .optional(),
    combine: oneOf(['sum', 'mean'])
      .describe(
        'How steps or parts make the row of the whole: `sum`, the default, or `mean`. For peak memory it is the largest.',
      )
      .optional(),
    warmup: count(0, 100)
      .describe(
        'Rounds that are thrown away. The default is 1, or 0 for another harness or when all metrics are exact.',
      )
      .optional(),
    rounds: count(2, 200)
      .describe('Exactly this many rounds, in place of measuring until there is a verdict.')
      .optional(),
    ...timeoutKeys(
      'The time limit of one launch. The default is 10m. For a service it is that of a start and of one request, and 60s by default.',
    ),
    since: matching(/^[\da-f]{7,64}$/i, "a commit's hash")
      .describe(
        "The hash of the first commit to which it applies. A side that doesn't descend from that one leaves it out.",
      )
      .optional(),
  },
  BENCHMARK_ADVICE,
);

export type Benchmark = Omit<z.infer<typeof entrySchema>, 'timeout-minutes'>;

/** The harness that slices an entry, and the paths that the entry gives it. Null for a command or a size. */
export function slicingOf(benchmark: Benchmark): { harness: SlicingHarness; paths: string[] } | null {
  const named = benchmark as Record<string, string | string[] | undefined>;
  const harness = SLICING_HARNESSES.find(({ entry }) => named[entry.key] !== undefined);
  return harness ? { harness, paths: [named[harness.entry.key] ?? []].flat() } : null;
}

const FOR_EVERY_KIND = ['env', 'since', 'optional'];

function* mistakesIn(benchmark: Benchmark): Generator<Mistake> {
  const { entry, runner } = slicingOf(benchmark)?.harness ?? {};
  const kind = entry?.key;
  if (benchmark.optional !== undefined && !runner?.files) yield [['optional'], 'goes only with files of benchmarks'];
  if (kind) {
    for (const key of Object.keys(benchmark).filter((one) => one !== kind && !FOR_EVERY_KIND.includes(one)))
      yield [[key], `doesn't go with ${kind}. Make it a benchmark of its own`];
    return;
  }
  if (benchmark.service) return yield* mistakesBesideService(benchmark);
  const variants = Object.entries(benchmark.variants ?? {});
  const hasCommand = ({ run, steps }: Variant): boolean => run !== undefined || Object.keys(steps ?? {}).length > 0;
  const runs = hasCommand(benchmark) || variants.some(([, variant]) => hasCommand(variant));
  const metrics = Object.entries(benchmark.metrics ?? {});
  if (!runs && !benchmark.size && !metrics.some(([, { size }]) => size))
    yield [
      [],
      `has nothing to measure. Give it ${listed(['run', 'steps', 'size', 'service', ...Object.keys(harnessKeys)])}`,
    ];
  if (benchmark.name === undefined && !benchmark.format) yield [[], 'needs a name'];
  if (benchmark.run && benchmark.steps) yield [['steps'], "doesn't go with run. Make that a step"];
  for (const [name, variant] of variants) {
    if (variant.run && variant.steps) yield [['variants', name, 'steps'], "doesn't go with run. Make that a step"];
    if (runs && !hasCommand(benchmark) && !hasCommand(variant)) yield [['variants', name], 'needs run or steps'];
  }
  if (benchmark.format && !runs) yield [['format'], 'needs run, with the command that starts the harness'];
  if (benchmark.output && !benchmark.format) yield [['output'], 'needs format, to say how it is read'];
  if (benchmark.parts && !benchmark.size) yield [['parts'], 'needs size, with the files of the whole'];
  if (benchmark.size && benchmark.metrics?.size) yield [['size'], 'is also under metrics. Keep one of the two'];
  if (benchmark.metrics && metrics.length === 0) yield [['metrics'], 'is empty. Name some, or leave it out'];
  for (const [name, metric] of metrics) {
    for (const [key, message] of mistakesInMetric(name, metric, benchmark, runs))
      yield [['metrics', name, ...key], message];
  }
}

const FOR_A_SERVICE = ['name', 'service', 'prepare', 'reset', 'metrics', 'rounds', 'timeout', 'timeout-minutes'];

function* mistakesBesideService(benchmark: Benchmark): Generator<Mistake> {
  if (benchmark.name === undefined) yield [[], 'needs a name'];
  for (const key of Object.keys(benchmark).filter((one) => ![...FOR_A_SERVICE, ...FOR_EVERY_KIND].includes(one)))
    yield [[key], "doesn't go with service. Remove it, or make it a benchmark of its own"];
  const metrics = Object.entries(benchmark.metrics ?? {});
  if (benchmark.metrics && metrics.length === 0) yield [['metrics'], 'is empty. Name some, or leave it out'];
  for (const [name, metric] of metrics) {
    if (!(SERVICE_METRICS as readonly string[]).includes(name))
      yield [['metrics', name], `is not one of a service's, which are ${SERVICE_METRICS.join(', ')}`];
    for (const key of Object.keys(metric).filter((one) => one !== 'threshold'))
      yield [['metrics', name, key], "doesn't go with service, whose metrics have only threshold"];
  }
}

function* mistakesInMetric(name: string, metric: Metric, { format }: Benchmark, runs: boolean): Generator<Mistake> {
  if (metric.size && metric.pattern) yield [['size'], "doesn't go with pattern. Make it a metric of its own"];
  if (metric.parts && !metric.size) yield [['parts'], 'needs size, with the files of the whole'];
  if (metric.unit && !metric.pattern) yield [['unit'], 'needs pattern: other metrics have a unit of their own'];
  if (metric.size) return;
  if (!runs) yield [[], 'needs run, with the command to measure'];
  else if (!metric.pattern && !format) {
    if (!(COMMAND_METRICS as readonly string[]).includes(name))
      yield [[], `needs pattern or size. Only ${COMMAND_METRICS.join(', ')} are measured by themselves`];
    else if (metric.exact) yield [['exact'], `doesn't go with ${name}, which differs from run to run`];
  }
}

export const benchmarkSchema = entrySchema.check(refusing(mistakesIn)).transform(withOneTimeout);
