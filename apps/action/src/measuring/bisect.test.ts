import { outcomesOf } from '@perfbot/bot';
import { InputError } from '@perfbot/contracts';
import { afterEach, expect, test, vi } from 'vitest';
import { reportOf, timed } from '../../../../packages/report/samples/reports.js';
import { bisect } from './bisect.js';

const search = { commits: [...'abcdefgh'], threshold: 0.05, candidates: null };

/** `f` is twice as slow. */
function compare({ sides: [base, head] }, seconds = 1) {
  const isWorse = base.commit < 'f' && head.commit >= 'f';
  return { report: { ...reportOf([timed('a', 10, isWorse ? 2 : 1, isWorse ? 'worse' : 'same')]), seconds } };
}

async function causesBy(measure) {
  const steps = await bisect(measure, { filters: [], precise: false }, search);
  return outcomesOf(search, steps, { isOver: true }).flatMap(({ changes }) => changes);
}

afterEach(() => void vi.restoreAllMocks());

test('a search that the time or the machine cuts short still names the range that it confirmed', async () => {
  vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const whole = [{ baseCommit: 'a', headCommit: 'h', doubt: 'stopped' }];
  expect(await causesBy(compare)).toMatchObject([{ baseCommit: 'e', headCommit: 'f', doubt: null }]);
  expect(await causesBy((request) => compare(request, 3 * 3600))).toMatchObject(whole);
  const failing = vi.fn().mockImplementationOnce(compare).mockRejectedValue(new InputError('The disk is full.'));
  expect(await causesBy(failing)).toMatchObject(whole);
  await expect(causesBy(failing)).rejects.toThrow('The disk is full.');
});
