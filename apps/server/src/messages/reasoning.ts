// Why a series was suspected, and what else changed in it.
import { percent } from '@perfbot/bot';
import type { Candidate, Mark } from '../store/index.js';

export function anchorCheck(check: {
  passed: boolean;
  amount: number;
  error: number;
  least: number;
}): Candidate['checks'][number] {
  const { passed, amount, error, least } = check;
  // No real ratio is this large: the series was at zero.
  const change =
    amount > 15 ? 'is above the zero of' : `is ${percent(Math.expm1(amount))} ${amount < 0 ? 'below' : 'above'}`;
  const doubt = error === 0 ? 'with no noise' : `give or take ${percent(error)}`;
  const reason = `The newest push ${change} the last settled level, ${doubt}. A change counts from ${percent(Math.expm1(least))}.`;
  return { name: 'anchor', passed, reason };
}

const MARKS = {
  cpu: 'another CPU',
  image: 'another image',
  benchmark: 'the benchmark changed',
  import: 'the import ends',
};

export function markText({ changed }: Mark): string {
  return changed.map((what) => MARKS[what]).join(', ');
}
