import type { Failure, Report } from '@perfbot/contracts';
import { listOf } from './english.js';
import type { Quoting } from './quoting.js';

/** One failure, and the benchmarks that met it. None did when it is the report's own. */
export interface FailureGroup {
  failure: Failure;
  names: string[];
}

const STEPS: Record<Failure['step'], { doing: string; object: string }> = {
  prepare: { doing: 'preparing', object: 'the job' },
  fetch: { doing: 'fetching', object: '' },
  build: { doing: 'building', object: '' },
  compile: { doing: 'compiling', object: 'the benchmarks' },
  load: { doing: 'loading', object: 'the benchmarks' },
  measure: { doing: 'measuring', object: '' },
};

const CAUSES: Record<Failure['cause'], string> = {
  error: 'failed',
  time: 'ran out of time',
  memory: 'ran out of memory',
};

const MAX_LISTED = 4;

/** The report's own failures, then the benchmarks'. One that many benchmarks or commits share is there once. */
export function groupFailures(report: Report): FailureGroup[] {
  const groups = new Map<string, { failure: Failure; names: Set<string> }>();
  const add = (failure: Failure, names: string[]): void => {
    const key = JSON.stringify([failure.step, failure.cause, failure.sides, failure.message, failure.excerpt]);
    const group = groups.get(key) ?? { failure, names: new Set() };
    groups.set(key, group);
    for (const name of names) group.names.add(name);
  };
  for (const failure of report.failures) add(failure, []);
  for (const { results } of report.comparisons) {
    for (const { failure, name } of results) if (failure) add(failure, [name]);
  }
  return [...groups.values()].map(({ failure, names }) => ({ failure, names: [...names] }));
}

/** Such as "building failed on PR", or "measuring parse ran out of time on main and PR". */
export function failureTitle({ failure, names }: FailureGroup, quoting: Quoting): string {
  const labels = [...new Set(failure.sides.map((side) => side.label))];
  const { doing, object } = STEPS[failure.step];
  return [
    doing,
    names.length > 0 ? listOf(names, quoting.name, MAX_LISTED) : object,
    CAUSES[failure.cause],
    labels.length > 0 ? `on ${listOf(labels, quoting.name, MAX_LISTED)}` : '',
  ]
    .filter(Boolean)
    .join(' ');
}
