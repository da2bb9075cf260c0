import { type FoundChange, outcomesOf } from '@perfbot/bot';
import type { Plan } from '../plan.js';
import { searchOf } from '../search.js';
import type { TargetResults } from './results.js';

export interface Regression extends FoundChange {
  target: string[];
  zip: string | null;
}

/** What a push's bisections have confirmed. It is worked out here, from their comparisons. */
export function regressionsOf(plan: Plan, results: TargetResults[]): Regression[] {
  return results.flatMap(({ target, parts }) =>
    parts.flatMap(({ suites, zip }) =>
      suites.flatMap(({ report, steps }) => {
        const search = searchOf(plan, report);
        const changes = search ? outcomesOf(search, steps, { isOver: true }).flatMap(({ changes }) => changes) : [];
        return changes.filter(({ result }) => result.verdict === 'worse').map((change) => ({ ...change, target, zip }));
      }),
    ),
  );
}
