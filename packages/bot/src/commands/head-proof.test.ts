import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wasHeadBefore } from './head-proof.js';

const COMMENT = 10_000;
const seen = (commit, second) => ({ commit, at: second * 1000 });
const proves = ({ updated = 10, closed = null, lastPush = null, sightings = [] }) =>
  wasHeadBefore(COMMENT, {
    pull: { updatedAt: updated * 1000, closedAt: closed && closed * 1000, head: { commit: 'a' } },
    lastPush,
    sightings,
  });

test.each([
  ['nothing has touched the pull request since', { updated: 9 }, true],
  ['it was closed earlier', { updated: 30, closed: 9 }, true],
  ["the fork's log shows an earlier push", { updated: 30, lastPush: seen('a', 9) }, true],
  [
    'a webhook shows an earlier push, and only the comment came since',
    { sightings: [seen('b', 1), seen('a', 9)] },
    true,
  ],
  ['nothing is known', {}, false],
  ["the push was in the comment's own second", { lastPush: seen('a', 10), sightings: [seen('a', 10)] }, false],
  ["it was closed in the comment's own second", { closed: 10 }, false],
  ["the fork's log lags behind", { lastPush: seen('b', 5) }, false],
  ["the fork's log outweighs an old webhook", { lastPush: seen('a', 10), sightings: [seen('a', 1)] }, false],
  ['a webhook shows what the log lacks', { updated: 12, lastPush: seen('a', 1), sightings: [seen('b', 11)] }, false],
  ['a later webhook may be missing', { updated: 11, sightings: [seen('a', 9)] }, false],
  ['two heads share the last second', { sightings: [seen('b', 9), seen('a', 9)] }, false],
])('%s', (_when, evidence, verdict) => {
  expect(proves(evidence)).toBe(verdict);
});

test('whatever is pushed and whichever webhooks are missing, a new head is never taken for the one that was seen', () => {
  const push = fc.record({ at: fc.integer({ min: 7000, max: 13_000 }), isDelivered: fc.boolean() });
  const pushes = fc.uniqueArray(push, { minLength: 1, maxLength: 5, selector: ({ at }) => at });
  const second = (time) => time - (time % 1000);
  fc.assert(
    fc.property(pushes, fc.nat(999), fc.boolean(), (unordered, offset, hasLog) => {
      const history = unordered.toSorted((a, b) => a.at - b.at).map((one, index) => ({ ...one, commit: `c${index}` }));
      const noted = ({ commit, at }) => ({ commit, at: second(at) });
      const last = history.at(-1);
      const isProven = wasHeadBefore(COMMENT, {
        pull: { updatedAt: Math.max(COMMENT, second(last.at)), closedAt: null, head: last },
        lastPush: hasLog ? noted(last) : null,
        sightings: history.filter((one) => one.isDelivered).map(noted),
      });
      if (last.at >= COMMENT + offset) expect(isProven).toBe(false);
      if (last.at < COMMENT && hasLog) expect(isProven).toBe(true);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
