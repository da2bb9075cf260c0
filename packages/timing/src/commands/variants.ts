import { type Benchmark, COMMAND_METRICS, type LogSpec, type Metric, type Variant } from '@perfbot/config';
import { matchesFilters, mayMatchFilters } from '@perfbot/contracts/globs';
import { formatNamed } from '@perfbot/formats';
import { CPU_STEP_NS } from '@perfbot/sandbox';

/** CPU time in coarse steps tells nothing of most commands. */
const USUAL_METRICS = COMMAND_METRICS.filter((name) => name !== 'cpu' || CPU_STEP_NS === 0);

/** One way to run a command, with the benchmark's own settings filled in. */
export interface CommandVariant {
  /** What its rows are called, before any part. It is empty for a harness that names its own. */
  name: string;
  steps: { part: string | null; run: string }[];
  prepare: string[];
  reset: string | undefined;
  env: Record<string, string>;
  logs: Record<string, LogSpec>;
}

export function variantsOf(benchmark: Benchmark): CommandVariant[] {
  const variants = Object.entries(benchmark.variants ?? {});
  const fill = (name: string, variant: Variant, env: Record<string, string>): CommandVariant => {
    const { run, steps = {} } = variant.run || variant.steps ? variant : benchmark;
    return {
      name,
      steps: run ? [{ part: null, run }] : Object.entries(steps).map(([part, step]) => ({ part, run: step })),
      prepare: variant.prepare ?? [],
      reset: variant.reset ?? benchmark.reset,
      env: { ...env, ...benchmark.env, ...variant.env },
      logs: { ...benchmark.logs, ...variant.logs },
    };
  };
  const { name = '' } = benchmark;
  if (variants.length === 0) return [fill(name, {}, {})];
  return variants.map(([key, variant]) => fill(name ? `${name}(${key})` : key, variant, { PERFBOT_VARIANT: key }));
}

/** The metrics that are asked for by name. With none for a format, all of the format's are wanted. */
export function metricsOf(benchmark: Benchmark): Map<string, Metric> {
  const { metrics, format, size, parts } = benchmark;
  const runs = variantsOf(benchmark).some(({ steps }) => steps.length > 0);
  const usual = runs && !format ? USUAL_METRICS.map((name): [string, Metric] => [name, {}]) : [];
  const listed = new Map(metrics ? Object.entries(metrics) : usual);
  return size ? listed.set('size', { size, parts }) : listed;
}

/** Whether its output holds what is measured, and so is expected to differ between the sides. */
export function printsFigures(benchmark: Benchmark): boolean {
  return Boolean(benchmark.format) || [...metricsOf(benchmark).values()].some(({ pattern }) => pattern);
}

export function isExact({ size, exact }: Metric): boolean {
  return exact ?? size !== undefined;
}

/** Whether one launch tells all. */
export function isAllExact(benchmark: Benchmark): boolean {
  return !(benchmark.format && !benchmark.metrics) && [...metricsOf(benchmark).values()].every(isExact);
}

export function warmUpRounds(benchmark: Benchmark): number {
  return benchmark.warmup ?? (benchmark.format || isAllExact(benchmark) ? 0 : 1);
}

/** A file's name brings its own separator. */
const startOf = (variant: string): string => (!variant || variant.endsWith(' > ') ? variant : `${variant}/`);

export function rowName(variant: string, part: string | null): string {
  return part ? startOf(variant) + part : variant.replace(/ > $/, '');
}

/** Those that the filters may choose a row of. Of another harness's names, only the start is known before it runs. */
export function chosenVariants(benchmark: Benchmark, filters: string[]): CommandVariant[] {
  const { format } = benchmark;
  const hasGroups = Boolean(format && formatNamed(format)?.hasGroups);
  return variantsOf(benchmark).filter(
    ({ name, steps }) =>
      [null, ...steps.map(({ part }) => part)].some((part) => matchesFilters(rowName(name, part), filters)) ||
      (format && mayMatchFilters(startOf(name), filters, hasGroups || name.endsWith(' > '))),
  );
}
