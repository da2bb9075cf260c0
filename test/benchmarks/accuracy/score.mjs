import { mean, median } from '@perfbot/stats';

const isChange = ({ verdict }) => verdict === 'better' || verdict === 'worse';
const truthOf = ({ change }) => 1 + change / 100;
const percent = (share) => `${(100 * share).toFixed(2)}%`;
const count = (rows, holds) => `${rows.filter(holds).length} of ${rows.length}`;

/** One method's figures under one load. */
export function score(rows) {
  const unchanged = rows.filter(({ change }) => change === 0);
  const planted = rows.filter(({ change }) => change !== 0);
  const rated = rows.filter(({ ratio }) => ratio !== null);
  const isFound = ({ change, verdict }) => verdict === (change > 0 ? 'worse' : 'better');
  const sizes = [...new Set(planted.map(({ change }) => Math.abs(change)))].sort((a, b) => a - b);
  const errors = rated.map((row) => Math.log(row.ratio / truthOf(row)));
  return {
    'unchanged, called a change': count(unchanged, isChange),
    'unchanged, called same': count(unchanged, ({ verdict }) => verdict === 'same'),
    ...Object.fromEntries(
      sizes.map((size) => [
        `${size}% found`,
        count(
          planted.filter(({ change }) => Math.abs(change) === size),
          isFound,
        ),
      ]),
    ),
    'wrong direction': count(planted, (row) => isChange(row) && !isFound(row)),
    'interval holds the truth': count(
      rated,
      (row) => row.interval?.[0] <= truthOf(row) && truthOf(row) <= row.interval[1],
    ),
    'typical (RMS) error': percent(Math.sqrt(mean(errors.map((error) => error ** 2)))),
    'mean error (a favoured side)': percent(mean(errors)),
    'median time': `${median(rows.map(({ seconds }) => seconds)).toFixed(1)} s`,
  };
}

/** How far perfbot's times lie from those of a stock harness, by the median of each benchmark's bases. */
export function agreement(own, stock) {
  const baseOf = (rows, name) => median(rows.filter((row) => row.name === name).map(({ base }) => base));
  const names = [...new Set(stock.filter(({ base }) => base > 0).map(({ name }) => name))];
  return Object.fromEntries(names.map((name) => [name, percent(baseOf(own, name) / baseOf(stock, name) - 1)]));
}
