import { type Failure, type Report, resultsOf } from '@perfbot/contracts';
import { groupBy } from '@perfbot/stats';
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
  const own = report.failures.map((failure) => ({ failure, names: [] as string[] }));
  const ofRows = resultsOf(report).flatMap(({ failure, name }) => (failure ? [{ failure, names: [name] }] : []));
  const groups = groupBy([...own, ...ofRows], ({ failure: { step, cause, sides, message, excerpt } }) =>
    JSON.stringify([step, cause, sides, message, excerpt]),
  );
  return [...groups.values()].map((all) => ({ ...all[0], names: [...new Set(all.flatMap(({ names }) => names))] }));
}

/** Such as "building failed on PR", or "measuring parse ran out of time on main and PR". */
export function failureTitle({ failure, names }: FailureGroup, quoting: Quoting): string {
  const labels = [...new Set(failure.sides.map((side) => side.label))];
  const { doing, object } = STEPS[failure.step];
  return [
    doing,
    names.length > 0 ? listOf(names, quoting.name, MAX_LISTED) : object,
    failure.code === 'stopped' ? 'was stopped' : CAUSES[failure.cause],
    labels.length > 0 ? `on ${listOf(labels, quoting.name, MAX_LISTED)}` : '',
  ]
    .filter(Boolean)
    .join(' ');
}
