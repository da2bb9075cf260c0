import { expect, test } from 'vitest';
import { histogramSvg, histogramText, historyChartSvg, historyText } from '../index.js';

const pointsOf = (values) => values.map((value, row) => ({ label: `c${row}`, value }));
const history = {
  title: 'parse',
  unit: 'ns',
  points: pointsOf([1000, 1010, null, 990, 1200, 1190, 1210]),
  changes: [{ index: 4, before: 1000, after: 1200 }],
  marks: [{ index: 6, text: 'new CPU' }],
};

test('a history as text stands alone', () => {
  expect(historyText(history).split('\n')).toEqual([
    '▂▂ ▂▇▇▇   ▁ 950 ns  █ 1,250 ns',
    '    ^',
    '6 results, from c0 to c6.',
    'At c4: 1.00 µs → 1.20 µs (+20.0%)',
    'At c6: new CPU',
  ]);
});

test('a histogram as text counts every result, also a far spike', () => {
  const text = histogramText({ title: '', unit: 'B', before: [...new Array(30).fill(100), 9000], after: [120, 121] });
  const counts = [...text.matchAll(/█ (\d+)/g)].map(([, count]) => Number(count));
  expect(counts.toSorted()).toEqual([1, 2, 30]);
  expect(text).toContain('Baseline: median 100 B of 31\nCompare: median 121 B of 2');
});

test('a chart has a dot for each result, its own background, and its story as text', () => {
  const svg = historyChartSvg(history);
  expect(svg.match(/<circle/g)).toHaveLength(6);
  expect(svg).toMatch(/<rect [^>]*fill="#fff"/);
  expect(svg).toMatch(/<desc>.*\+20\.0%.*<\/desc>/);
});

test("users' text stays text", () => {
  const text = '</text><b a="\'">&\x00\x1b\n\ud800\uffff';
  const points = [{ label: text, value: 1 }];
  const marked = { title: text, unit: text, points, marks: [{ index: 0, text }] };
  const sides = { title: text, unit: text, before: [1], after: [2], names: [text, text] };
  for (const svg of [historyChartSvg(marked), histogramSvg(sides)]) {
    expect(svg).not.toMatch(/<b|&(?!#\d+;)|\p{Cs}|\uffff|(?!\n)\p{Cc}/u);
  }
  for (const plain of [historyText(marked), histogramText(sides)]) expect(plain).not.toMatch(/(?!\n)\p{Cc}/u);
});

test.each([[[]], [[5]], [[0, 0]], [[7, 7, 7]], [[-3, 4]], [[1e-9, 2e-9]], [[1e15, 1e15 + 1]]])(
  '%j can be drawn',
  (values) => {
    const chart = { title: '', unit: '', points: pointsOf(values) };
    const sides = { title: '', unit: '', before: values, after: [] };
    for (const drawn of [historyChartSvg(chart), historyText(chart), histogramSvg(sides), histogramText(sides)]) {
      expect(drawn).not.toMatch(/NaN|Infinity|undefined|^$/);
    }
  },
);
