import { formatShare } from '../format-change.js';
import type { Check } from './change.js';
import { type Shift, type ShiftNoise, sizeOf } from './shift.js';

function passed(name: string, numbers: Check['numbers'], reason: string): Check {
  return { name, passed: true, numbers, reason };
}

/** Why a shift is reported. `held` is the number of results from it until the next change, or the end. */
export function checksOf(shift: Shift, least: number, held: number, minRows: number): Check[] {
  const { noise, isGradual, index, from } = shift;
  const rows = index - from;
  return [
    sizeCheck(shift, least),
    ...(noise ? noiseChecks(shift, noise) : [passed('exact', {}, 'The series has no noise, so any move is real.')]),
    isGradual
      ? passed('gradual', { rows }, `It builds up over ${results(rows)}, and no single step accounts for it.`)
      : passed(
          'lasting',
          { held, minRows },
          `The new level holds for ${results(held)}. The newest level needs ${minRows}.`,
        ),
  ];
}

function results(count: number): string {
  return count === 1 ? '1 result' : `${count} results`;
}

function sizeCheck(shift: Shift, least: number): Check {
  const size = sizeOf(shift);
  if (size === Infinity) return passed('size', { least }, 'The level moves to, from or across zero.');
  const reason = `The two levels are ${formatShare(size)} apart, and ${formatShare(least)} is needed.`;
  return passed('size', { size, least }, reason);
}

function noiseChecks(shift: Shift, { share, memory, humps, spikes, score, neededScore }: ShiftNoise): Check[] {
  const allowances = [
    memory > 0 ? `wander that keeps ${Math.round(100 * memory)}% from one result to the next` : '',
    humps > 0 ? `two humps ${formatShare(humps)} apart` : '',
    spikes > 0 ? `${spikes === 1 ? '1 spike' : `${spikes} spikes`} left out` : '',
  ].filter(Boolean);
  const allowing = allowances.length > 0 ? `, with ${allowances.join(', and ')}` : '';
  const reach = 4 * share + humps;
  const isClear = sizeOf(shift) > reach;
  const scored = `It scores ${score.toFixed(1)} against chance, and ${neededScore.toFixed(1)} is needed${allowing}.`;
  return [
    passed('significance', { score, neededScore, memory, humps, spikes }, scored),
    {
      name: 'separation',
      passed: isClear,
      numbers: { noise: share, reach },
      reason:
        `Results scatter by ${formatShare(share)}, over a range of about ${formatShare(reach)}. ` +
        (isClear ? 'The two levels stand apart.' : 'The two levels overlap, so the place may be off by a few results.'),
    },
  ];
}
