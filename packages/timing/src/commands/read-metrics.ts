// Turns what a command printed and left behind into values.
import type { Benchmark, Metric } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import {
  decodeText,
  directionOfLabel,
  FormatError,
  inCommonUnit,
  LIMITS,
  metricOf,
  type Naming,
  readPattern,
  readResults,
} from '@perfbot/formats';
import { excerptOf, type SandboxFiles } from '@perfbot/sandbox';
import { sum } from '@perfbot/stats';
import type { LaunchResult, OtherNames } from './samples.js';
import { rowName } from './variants.js';

const MAX_RESULT_FILES = 5000;

export function addPattern(
  found: LaunchResult,
  metric: string,
  spec: Metric,
  step: string | null,
  output: string,
  checkout?: string,
): void {
  try {
    for (const { part, sharedName, direction, ...amount } of readPattern(output, spec.pattern ?? '', {
      ...spec,
      checkout,
    })) {
      found.values.push({
        ...amount,
        part: rowName(step ?? '', part) || null,
        sharedPart: sharedName && rowName(step ?? '', sharedName),
        metric,
        direction: spec.better ?? direction ?? directionOfLabel(metric) ?? 'smaller',
      });
    }
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    found.missing.push({ part: null, metric, error: new StepError(`${metric}: ${error.message}`) });
  }
}

export async function addSizes(found: LaunchResult, metric: string, spec: Metric, files: SandboxFiles): Promise<void> {
  const whole = await files.list(spec.size ?? []);
  if (whole.length === 0) {
    const error = new StepError(`No file matches ${spec.size?.join(', ')}. Check what the build writes.`);
    return void found.missing.push({ part: null, metric, error });
  }
  const add = (part: string | null, listed: { bytes: number }[]): void => {
    const value = sum(listed.map(({ bytes }) => bytes));
    found.values.push({ part, metric, value, unit: 'B', direction: spec.better ?? 'smaller' });
  };
  add(null, whole);
  for (const [part, globs] of Object.entries(spec.parts ?? {})) add(part, await files.list(globs));
}

/** The texts of a harness's result files. */
export async function resultFiles(glob: string, files: SandboxFiles): Promise<string[]> {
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
  /** How many the harness could use, which Go adds to its names. */
  cores?: number;
}

/** Rejects with a `StepError` when the text is not a result file. */
export function addResults(
  found: LaunchResult,
  text: string,
  { benchmark, step, checkout, cores }: ResultSource,
): void {
  let reading: ReturnType<typeof readResults>;
  try {
    reading = readResults(text, { format: benchmark.format, checkout, cores });
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new StepError(`Can't read the results. ${error.message}`, benchmark.output ? '' : excerptOf(text));
  }
  const partOf = (name: string): string => rowName(step ?? '', name);
  const partsOf = ({ name, shortName, sharedName }: Naming): OtherNames & { part: string } => ({
    part: partOf(name),
    shortPart: shortName && partOf(shortName),
    sharedPart: sharedName && partOf(sharedName),
  });
  const listed = new Map(Object.entries(benchmark.metrics ?? {}));
  // A metric that has only its unit for a name may be listed by any unit of that kind.
  const byUnit = new Map(
    [...listed].filter(([, { pattern, size }]) => !pattern && !size).map(([key]) => [metricOf(key), key]),
  );
  const undirected = new Set<string>();
  for (const row of reading.results) {
    const { value, unit, mean, isMean, grain: resolution } = row;
    const metric = listed.has(row.metric) ? row.metric : (byUnit.get(row.metric) ?? row.metric);
    const spec = listed.get(metric);
    if (benchmark.metrics && !spec) continue;
    const direction = spec?.better ?? row.direction ?? (spec && unit === 'ns' ? 'smaller' : null);
    const amount = { ...inCommonUnit(value, unit), mean, isMean, resolution, text: `${value} ${unit}`.trim() };
    if (direction) found.values.push({ ...partsOf(row), metric, ...amount, direction });
    else undirected.add(metric);
  }
  for (const failed of reading.failed) {
    const [message = '', ...rest] = failed.reason.split('\n');
    found.missing.push({ ...partsOf(failed), metric: null, error: new StepError(message, excerptOf(rest.join('\n'))) });
  }
  found.skipped = [
    ...(found.skipped ?? []),
    ...reading.skipped.map(partsOf).flatMap(({ part, shortPart }) => [part, shortPart ?? part]),
  ];
  found.warnings.push(
    ...reading.warnings,
    ...reading.skipped.map(({ name, reason }) => `${name} was skipped. ${reason}`),
    ...[...undirected].map(
      (metric) =>
        `${metric} is left out, since it is a total, or its better way is unknown. List it under metrics, with better.`,
    ),
  );
}
