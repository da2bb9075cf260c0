import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { reportSaying } from '../samples/hostile.js';
import { context, counted, main, reportOf, reports, thrown, timed, unpaired } from '../samples/reports.js';
import { renderComment, renderMarkdown } from './index.js';

const firstLine = (report) => renderComment(report, { ...context, target: '' }).split('\n')[0];
const namesIn = (comment) => [...comment.matchAll(/^\| `([^`]+)`/gm)].map((match) => match[1]);
const many = (count, ratio, verdict) =>
  Array.from({ length: count }, (_, index) => timed(`${verdict} ${index}`, 100 + index, ratio, verdict));

describe('golden files', () => {
  test.each(Object.entries(reports))('%s', async (name, report) => {
    await expect(renderComment(report, context)).toMatchFileSnapshot(`../golden/${name}.md.txt`);
  });

  test.each(['typical', 'memory', 'range', 'alone'])('%s in the classic layout', async (name) => {
    const comment = renderComment(reports[name], { ...context, layout: 'classic', notes: ['The PR has moved on.'] });
    await expect(comment).toMatchFileSnapshot(`../golden/${name}.classic.md.txt`);
  });

  test("the zip's copy", async () => {
    await expect(renderMarkdown(reports.typical)).toMatchFileSnapshot('../golden/typical.zip.md.txt');
  });
});

describe('the verdict', () => {
  const same = timed('a', 10, 1, 'same');

  test.each([
    ['### No change in 1 benchmark', reportOf([same, counted('a', 'allocated', 8, 8)])],
    ['### 🟡 1 inconclusive, 1 same', reportOf([same, timed('b', 10, 1, 'inconclusive', 0.1)])],
    ['### ❌ 1 failed, 1 same', reportOf([same, unpaired('b', 10, null, 'failed')])],
    ['### 1 removed, 1 same', reportOf([same, unpaired('b', 10, null, 'removed')])],
    ['### 🟢 1 with less memory, 1 same', reportOf([same, counted('a', 'allocated', 8, 0)])],
    ['### ❌ 1 same; building failed on `PR`', reportOf([same], { failures: [{ ...thrown, step: 'build' }] })],
    ['### ❌ Measuring ran out of time', reportOf([], { failures: [{ ...thrown, sides: [], cause: 'time' }] })],
    ['### No benchmarks ran', reportOf([], { comparisons: [] })],
  ])('%s', (expected, report) => {
    expect(firstLine(report)).toBe(expected);
  });

  test('of a commit alone counts its failures', () => {
    const results = [unpaired('a', null, 10, 'added'), unpaired('b', null, null, 'failed')];
    expect(firstLine(reportOf([], { comparisons: [{ base: null, head: main, results, logs: [] }] }))).toBe(
      '### ❌ 1 failed, 1 measured',
    );
  });
});

test('changes come first, the largest first, whichever way they go', () => {
  const report = reportOf([
    timed('same', 10, 1, 'same'),
    timed('unsure', 10, 3, 'inconclusive', 0.9),
    timed('a tenth slower', 10, 1.1, 'worse'),
    timed('thrice as slow', 10, 3, 'worse'),
    timed('twice as fast', 10, 0.5, 'better'),
  ]);
  expect(namesIn(renderComment(report, context))).toEqual([
    'thrice as slow',
    'twice as fast',
    'a tenth slower',
    'unsure',
    'same',
  ]);
});

test('an undecided time comes before an undecided count of collections, however far off that is', () => {
  const collections = { ...counted('collections', 'gen0', 1, 2), verdict: 'inconclusive' };
  const report = reportOf([collections, timed('time', 10, 1.02, 'inconclusive', 0.1)]);
  expect(namesIn(renderComment(report, context))).toEqual(['time', 'collections']);
});

test('a warning that 200 rows share is said once, and each row points to it', () => {
  const comment = renderComment(
    reportOf(many(200, 1, 'same').map((result) => ({ ...result, warnings: ['It is noisy.'] }))),
    context,
  );
  expect(comment.split('It is noisy.')).toHaveLength(2);
  expect(comment.match(/` <sup>1<\/sup> \|/g)).toHaveLength(200);
  expect(comment).toContain('200 unchanged results, 200 with a warning');
});

describe('the size limit', () => {
  const large = reportOf([...many(4990, 1, 'same'), ...many(10, 1.5, 'worse')]);

  test.each(['default', 'classic'] as const)('drops unchanged rows first and says so, in the %s layout', (layout) => {
    const comment = renderComment(large, { ...context, layout });
    const shown = new Set(namesIn(comment));
    const missing = (5000 - shown.size).toLocaleString('en-US');
    expect(Buffer.byteLength(comment)).toBeLessThan(65_000);
    expect(Buffer.byteLength(comment)).toBeGreaterThan(64_000);
    expect(comment).toMatch(/^### 🔴 10 slower, 4,990 same/);
    expect([...shown].filter((name) => name.startsWith('worse'))).toHaveLength(10);
    expect(comment).toContain(`${missing} results (${missing} same). The whole report is \`report.md\` in [the zip]`);
    expect(comment).toContain('cc @maintainer');
  });

  test("does not apply to the zip's copy", () => {
    expect(namesIn(renderMarkdown(large))).toHaveLength(5000);
    expect(renderMarkdown(reportOf([timed('n'.repeat(999), 1, 1, 'same')]))).toContain('n'.repeat(999));
  });

  test('keeps the first failures beside thousands of changes', () => {
    const failed = many(300, 1, 'failed').map((row) => ({ ...row, failure: { ...thrown, message: row.name } }));
    const comment = renderComment(reportOf([...many(3000, 1.5, 'worse'), ...failed]), context);
    expect(comment).toContain('**Measuring `failed 0` failed on `PR`.**');
    expect(comment).toMatch(/slower, 300 failed\) and 297 failure messages\./);
  });

  test.each(['a', '漢', '\x00', '|', '\\|', '` ', '@a ', 'line\n', ' ', '\x1b['])(
    'holds, with every row shown, when all text is 100 KB of %j',
    (piece) => {
      const text = piece.repeat(100_000 / piece.length);
      const comment = renderComment(reportSaying(text), { ...context, target: text });
      expect(Buffer.byteLength(comment)).toBeLessThan(65_000);
      expect(comment).not.toContain('Left out');
    },
  );

  test('a long excerpt keeps its start and its end', () => {
    const excerpt = Array.from({ length: 500 }, (_, index) => `line ${index}`).join('\n');
    const comment = renderComment(reportOf([], { failures: [{ ...thrown, excerpt }] }), context);
    expect(comment).toContain("> line 19\n> … 470 more lines in the zip's report.md …\n> line 490");
  });

  test('a note too long to fit does not cost the results', () => {
    const comment = renderComment(reports.typical, { ...context, notes: ['a'.repeat(70_000)] });
    expect(namesIn(comment)).toHaveLength(3);
    expect(comment).toContain('**Left out to fit this comment:** 1 note.');
  });

  test('holds at any size, with the same verdict and the links', () => {
    const whole = renderComment(reports.mixed, context);
    fc.assert(
      fc.property(fc.integer({ min: 600, max: 4000 }), (maxBytes) => {
        const comment = renderComment(reports.mixed, { ...context, maxBytes });
        expect(Buffer.byteLength(comment)).toBeLessThanOrEqual(maxBytes);
        expect(comment.split('\n')[0]).toBe(whole.split('\n')[0]);
        expect(comment).toContain(context.links.zip);
        expect(comment.includes('Left out')).toBe(comment !== whole);
      }),
      { seed: 1 },
    );
  });

  test('that nothing could meet is refused', () => {
    expect(() => renderComment(reports.typical, { ...context, maxBytes: 50 })).toThrow(/50 bytes/);
  });
});

test('a gain with another output is not praised, and an unchanged time with one is not folded away', () => {
  const unchanged = Array.from({ length: 12 }, (_, index) => timed(`plain${index}`, 100, 1, 'same'));
  const differing = [timed('quick', 100, 0.1, 'better'), timed('level', 100, 1, 'same')];
  const rows = [...unchanged, ...differing.map((row) => ({ ...row, outputsDiffer: true }))];
  const [shown] = renderComment(reportOf(rows), context).split('<details>');
  expect(shown).toContain('### 🟡 1 faster, 13 same; outputs differ in 2 benchmarks');
  expect(shown).toMatch(/`quick`.*🟡 faster, but outputs differ/);
  expect(shown).toMatch(/`level`.*🟡 same, but outputs differ/);
  expect(shown).not.toContain('🟢');
});
