// Turns what a command printed and left behind into values.
import type { Benchmark, Metric } from '@perfbot/config';
import { decodeText, FormatError, inCommonUnit, LIMITS, readPattern, readResults } from '@perfbot/formats';
import { StepError } from '@perfbot/harness';
import { sum } from '@perfbot/stats';
import { excerptOf } from '../excerpt.js';
import type { SideFiles } from '../side-files.js';
import type { Value, Yield } from './ledger.js';
import { rowName } from './variants.js';

const MAX_RESULT_FILES = 5000;

export function addPattern(found: Yield, metric: string, spec: Metric, step: string | null, output: string): void {
  try {
    for (const { part, value, unit, direction } of readPattern(output, spec.pattern ?? '', spec)) {
      const place = rowName(step ?? '', part) || null;
      found.values.push({ part: place, metric, value, unit, direction: spec.better ?? direction ?? 'smaller' });
    }
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    found.lacks.push({ part: null, metric, error: new StepError(`${metric}: ${error.message}`) });
  }
}

export async function addSizes(found: Yield, metric: string, spec: Metric, files: SideFiles): Promise<void> {
  const whole = await files.list(spec.size ?? []);
  if (whole.length === 0) {
    const error = new StepError(`No file matches ${spec.size?.join(', ')}. Check what the build writes.`);
    return void found.lacks.push({ part: null, metric, error });
  }
  const add = (part: string | null, listed: { bytes: number }[]): void => {
    const value = sum(listed.map(({ bytes }) => bytes));
    found.values.push({ part, metric, value, unit: 'B', direction: spec.better ?? 'smaller' });
  };
  add(null, whole);
  for (const [part, globs] of Object.entries(spec.parts ?? {})) add(part, await files.list(globs));
}

/** The texts of a harness's result files. */
export async function resultFiles(glob: string, files: SideFiles): Promise<string[]> {
  const listed = await files.list([glob]);
  if (listed.length > MAX_RESULT_FILES || sum(listed.map(({ bytes }) => bytes)) > LIMITS.size) {
    throw new StepError(`${glob} is over the limit of ${MAX_RESULT_FILES} files, or ${LIMITS.size / 2 ** 20} MiB.`);
  }
  const texts: string[] = [];
  for (const { path } of listed) texts.push(decodeText((await files.read(path, LIMITS.size)) ?? Buffer.alloc(0)));
  return texts;
}

export interface ResultSource {
  benchmark: Benchmark;
  step: string | null;
  checkout: string;
}

/** Rejects with a `StepError` when the text is not a result file. */
export function addResults(found: Yield, text: string, { benchmark, step, checkout }: ResultSource): void {
  let reading: ReturnType<typeof readResults>;
  try {
    reading = readResults(text, { format: benchmark.format, checkout });
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new StepError(`Can't read the results. ${error.message}`, benchmark.output ? '' : excerptOf(text));
  }
  const partOf = (name: string): string => rowName(step ?? '', name);
  const listed = new Map(Object.entries(benchmark.metrics ?? {}));
  const undirected = new Set<string>();
  for (const { name, metric, value, unit, direction: own } of reading.results) {
    if (benchmark.metrics && !listed.has(metric)) continue;
    const direction: Value['direction'] | null = listed.get(metric)?.better ?? own;
    if (direction) found.values.push({ part: partOf(name), metric, ...inCommonUnit(value, unit), direction });
    else undirected.add(metric);
  }
  for (const { name, reason } of reading.failed) {
    const [message = '', ...rest] = reason.split('\n');
    found.lacks.push({ part: partOf(name), metric: null, error: new StepError(message, excerptOf(rest.join('\n'))) });
  }
  found.warnings.push(
    ...reading.warnings,
    ...reading.skipped.map(({ name, reason }) => `${name} was skipped. ${reason}`),
    ...[...undirected].map(
      (metric) => `${metric} is left out, since its better way is unknown. List it under metrics, with better.`,
    ),
  );
}
