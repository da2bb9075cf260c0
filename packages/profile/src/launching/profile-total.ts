import type { Result } from '@perfbot/contracts';
import type { ProfileSubject } from './subject.js';

/** What a profile's shares are shares of. */
export type ProfileTotal =
  /** The timed result, so that the functions add up to the report's table. */
  | { kind: 'timed'; row: Result }
  /** The profiled launches' own time, where no result has it. */
  | { kind: 'own' }
  /** A launch that holds an unknown number of operations. */
  | { kind: 'none' };

/** Of the results of the subject's trial, those that are its own. */
export function rowsOf(subject: ProfileSubject, results: Result[]): Result[] {
  if (subject.kind !== 'command' || subject.variant.name === '') return results;
  return results.filter(({ name }) => name === subject.name || name.startsWith(`${subject.name}/`));
}

export function profileTotalOf(subject: ProfileSubject, rows: Result[], filters: string[]): ProfileTotal {
  const times = rows.filter(({ metric, unit }) => metric === 'time' && unit === 'ns');
  const timed = (row: Result | undefined): ProfileTotal | undefined =>
    row && row.base !== 0 && row.head !== 0 ? { kind: 'timed', row } : undefined;
  if (subject.kind === 'sliced') return timed(times[0]) ?? { kind: 'own' };
  // A filter hides rows, and the harness runs their benchmarks all the same.
  if (subject.kind === 'command' && subject.benchmark.format)
    return timed(times.length === 1 && filters.length === 0 ? times[0] : undefined) ?? { kind: 'none' };
  const cpu = rows.find(({ name, metric, unit }) => name === subject.name && metric === 'cpu' && unit === 'ns');
  return timed(cpu) ?? { kind: 'own' };
}
