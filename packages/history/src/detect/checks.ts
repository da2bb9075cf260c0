import { formatShare } from '../format-change.js';
import type { Check } from './change.js';
import { type Shift, type ShiftNoise, sizeOf } from './shift.js';

/** Why a shift is reported. `held` is the number of results from it until the next change, or the end. */
export function checksOf(shift: Shift, least: number, held: number, minRows: number): Check[] {
  const { noise, isGradual, index, from } = shift;
  const lasting: Check = {
    name: 'lasting',
    passed: true,
    numbers: { held, minRows },
    reason: `The new level holds for ${results(held)}. The newest level needs ${minRows}.`,
  };
  const gradual: Check = {
    name: 'gradual',
    passed: true,
    numbers: { rows: index - from },
    reason: `It builds up over ${results(index - from)}, and no single step accounts for it.`,
  };
  const exact: Check = {
    name: 'exact',
    passed: true,
    numbers: {},
    reason: 'The series has no noise, so any move is real.',
  };
  return [sizeCheck(shift, least), ...(noise ? noiseChecks(shift, noise) : [exact]), isGradual ? gradual : lasting];
}

function results(count: number): string {
  return count === 1 ? '1 result' : `${count} results`;
}

function sizeCheck(shift: Shift, least: number): Check {
  const size = sizeOf(shift);
  if (size === Infinity) {
    return { name: 'size', passed: true, numbers: { least }, reason: 'The level moves to, from or across zero.' };
  }
  const reason = `The two levels are ${formatShare(size)} apart, and ${formatShare(least)} is needed.`;
  return { name: 'size', passed: true, numbers: { size, least }, reason };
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
  return [
    {
      name: 'significance',
      passed: true,
      numbers: { score, neededScore, memory, humps, spikes },
      reason: `It scores ${score.toFixed(1)} against chance, and ${neededScore.toFixed(1)} is needed${allowing}.`,
    },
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
