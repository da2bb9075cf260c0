import type { Applies } from '@perfbot/build';
import type { Plan, Suite } from '@perfbot/config';
import type { Failure } from '@perfbot/contracts';
import type { JobLog } from '../job-log.js';
import type { Notes } from '../notes.js';
import type { TrialSide } from '../trials/trial.js';
import { type ListedSide, listsOf } from './list-side.js';
import { isFailure, isIn } from './plan-sides.js';

interface Comparisons extends Notes {
  /** For each of the report's, the sides that take part, and none where its head is out. Empty where all are out. */
  comparisons: TrialSide[][];
}

/** Sets each head beside the base, and says why a side is out. */
export function pairSides(
  listed: (ListedSide | Failure | null)[],
  { suite }: Plan,
  applies: Applies,
  log: JobLog,
): Comparisons {
  const [base, ...heads] = listed.length > 1 ? listed : [null, ...listed];
  const hasHead = heads.some(isIn);
  // Where the benchmarks use something new, the head's numbers are still wanted.
  const isTooOld = hasHead && isFailure(base) && isNewTo(base, suite, applies);
  const failures = [...(isTooOld ? [] : [base]), ...heads].filter(isFailure);
  if (!hasHead || (isFailure(base) && !isTooOld)) return { comparisons: [], failures };

  const ready = listed.filter(isIn);
  const comparisons = heads.map((head): TrialSide[] =>
    isIn(head) ? [...(isIn(base) ? [{ ...base, role: 'base' as const }] : []), { ...head, role: 'head' }] : [],
  );
  const warnings = ready.flatMap(listsOf).flatMap((list) => list.warnings);
  if (isTooOld) {
    log.line(`[${base.sides[0]?.label}] ${base.message}\n${base.excerpt}`);
    warnings.unshift(newApiWarning(base, suite ? 'suite' : 'snippet'));
  }
  return { comparisons, failures, warnings, runtime: runtimeLines(ready), machine: { system: ready[0]?.system } };
}

function isNewTo({ code, sides }: Failure, suite: Suite | null, applies: Applies): boolean {
  const isTooEarly = suite?.benchmarks.every((benchmark) => !sides.some((side) => applies(benchmark, side)));
  return isTooEarly || code === 'missing-api';
}

function newApiWarning({ step, sides, message, excerpt }: Failure, subject: string): string {
  const reason = excerpt.split('\n').find((line) => /error/i.test(line)) ?? message;
  return `The ${subject} doesn't ${step} on ${sides[0]?.label}, so its benchmarks count as added: ${reason.trim()}`;
}

function runtimeLines(sides: ListedSide[]): string[] {
  const runtimes = sides.map((side) => listsOf(side).flatMap(({ runtime }) => runtime));
  const isShared = (line: string): boolean => runtimes.every((lines) => lines.length === 0 || lines.includes(line));
  const lines = sides.flatMap(({ side }, index) =>
    (runtimes[index] ?? []).map((line) => (isShared(line) ? line : `${side.label}: ${line}`)),
  );
  return [...new Set(lines)];
}
