import { expect, test } from 'vitest';
import { reportOf, reports, timed } from '../samples/reports.js';
import { renderCsv } from './csv.js';

test('golden file', async () => {
  await expect(renderCsv(reports.memory)).toMatchFileSnapshot('../golden/memory.csv');
});

test.each([
  ['=1+1', "'=1+1"],
  ['+1', "'+1"],
  ['-1', "'-1"],
  ['@SUM(A1)', "'@SUM(A1)"],
  [' =1', "' =1"],
  ['\t=1', `"'\t=1"`],
  ['a,"b"\n=c', '"a,""b""\n=c"'],
])('the name %j stays text, and a negative number stays a number', (name, cell) => {
  expect(renderCsv(reportOf([timed(name, 8, 0.5, 'better', 0)]))).toContain(`\n${cell},time,ns,8,4,0.5,0.5,0.5,-4,`);
});
