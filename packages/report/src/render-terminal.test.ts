import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { hostileText, reportSaying } from '../samples/hostile.js';
import { reportOf, reports, timed } from '../samples/reports.js';
import { renderTerminal } from './index.js';

const plain = { color: false, columns: 100 };

test.each(['mixed', 'range', 'alone', 'broken'])('golden file: %s', async (name) => {
  await expect(renderTerminal(reports[name], plain)).toMatchFileSnapshot(`../golden/${name}.txt`);
});

test('colour changes nothing but the colour', () => {
  const coloured = renderTerminal(reports.mixed, { ...plain, color: true });
  expect(coloured).toContain('\x1b[31mslower\x1b[0m');
  expect(stripVTControlCharacters(coloured)).toBe(renderTerminal(reports.mixed, plain));
});

test('no control character of the report reaches the terminal', () => {
  fc.assert(
    fc.property(hostileText, (text) => {
      expect(renderTerminal(reportSaying(text), plain)).not.toMatch(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}]/u);
    }),
    { seed: 1 },
  );
});

test('columns line up after wide characters, and a long name is whole on a line of its own', () => {
  const long = 'a rather long name '.repeat(3).trim();
  const results = ['漢字', 'latin', long].map((name) => timed(name, 10, 1, 'same'));
  const lines = renderTerminal(reportOf(results), { color: false, columns: 70 }).split('\n');
  const rows = lines.filter((line) => line.endsWith('  same'));
  expect(rows).toHaveLength(3);
  expect(new Set(rows.map((row) => stringWidth(row))).size).toBe(1);
  expect(lines).toContain(long);
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(70);
});
