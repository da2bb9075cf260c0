// Every harness runs the same traps, in one job of the real pipeline. A fixture's `side.txt` holds `base` or `head`.
//
//   stall     On the head, one call in a thousand does several times the work of all the others together.
//   thread    On the head, each call gives ten times its own work to another thread.
//   sleep     A call sleeps for 2 ms on the base, and for 30 ms or more on the head.
//   chatter   It prints what looks like a runner's answers.
//   crash     On the head, its process exits with status 3.
//   only      It has another name on each side, with `base` or `head` in it.
import { LANGUAGES } from '@perfbot/harnesses';
import { describe, expect, test } from 'vitest';
import { SHARED_CACHE } from '../dotnet/scene.js';
import { labelsOf, pipelineIn, repository } from '../pipeline/scene.js';

/** Each file exports a `fixture`: its language's name, and a request with any `files` that the repository needs. */
const FIXTURES = Object.values(import.meta.glob('./fixtures/*.ts', { eager: true, import: 'fixture' }));
const HARNESSES = [...LANGUAGES.filter(({ harness }) => harness).map(({ name }) => name), 'commands'];

test('every harness has a fixture', () => {
  expect(FIXTURES.map(({ name }) => name).sort()).toEqual(HARNESSES.toSorted());
});

// A harness that can't be installed runs only where a variable names it. Its fixture says which.
const INSTALLED = FIXTURES.filter(({ isByHand }) => !isByHand);

describe.each(INSTALLED)('$name', ({ isAvailable = true, files, request, inTurn }) => {
  test.skipIf(!isAvailable)('falls into no trap', async () => {
    const { run } = await pipelineIn('process', SHARED_CACHE);
    const traps = repository({ ...files, 'side.txt': 'base' }, { 'side.txt': 'head' });
    const job = (id) => run(traps, '', { request, source: { id, url: traps.dir } });
    const { comparisons, failures } = await (inTurn?.(job) ?? job(traps.dir));
    const row = (pattern) => comparisons[0].results.find(({ name }) => pattern.test(name));
    expect(failures).toEqual([]);
    expect.soft(row(/stall/i).ratio, 'a rare stall counts in full').toBeGreaterThan(2);
    expect.soft(row(/thread/i).ratio, "another thread's work counts").toBeGreaterThan(2);
    expect.soft(row(/sleep/i).head, 'sleeping counts').toBeGreaterThan(15e6);
    expect.soft(row(/sleep/i).ratio, 'sleeping counts').toBeGreaterThan(2);
    expect.soft(row(/chatter/i)).toMatchObject({ failure: null, ratio: expect.any(Number) });
    expect.soft(row(/only.*base/i)).toMatchObject({ verdict: 'removed', base: expect.any(Number), head: null });
    expect.soft(row(/only.*head/i)).toMatchObject({ verdict: 'added', base: null, head: expect.any(Number) });
    const crash = row(/crash/i);
    expect(crash).toMatchObject({ verdict: 'failed', base: expect.any(Number), head: null });
    expect([labelsOf(crash.failure), crash.failure.message]).toEqual([
      ['PR'],
      expect.stringContaining('exited with status 3'),
    ]);
  });
});
