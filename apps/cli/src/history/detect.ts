import { InputError } from '@perfbot/contracts';
import { detectChanges, formatShare, historyText, noiseOf, readSeries, type Table } from '@perfbot/history';
import { asJson, spellControls } from '../read/render-reading.js';
import { readFile } from './read-file.js';

interface Flags {
  json?: boolean;
  minChange?: string;
  decimal?: 'point' | 'comma';
}

type Checked = Table['series'][number] & { noise: number; changes: ReturnType<typeof detectChanges> };

export async function detect(file: string, flags: Flags): Promise<void> {
  const minChange = flags.minChange === undefined ? undefined : shareOf(flags.minChange);
  const table = await readFile(file, (text) => readSeries(text, { decimal: flags.decimal, isScaleFree: true }));
  const checked = table.series.map((one) => {
    return { ...one, noise: noiseOf(one.values), changes: detectChanges(one.values, { minChange }) };
  });
  for (const warning of table.warnings) console.error(spellControls(`Warning: ${warning}`));
  console.log(flags.json ? asJson(documentOf(checked, table)) : render(checked, table));
}

function shareOf(percent: string): number {
  if (/^\d+(\.\d+)?%?$/.test(percent)) return Number.parseFloat(percent) / 100;
  throw new InputError('--min-change needs a percentage, such as 5 or 0.5.');
}

function documentOf(checked: Checked[], { rows }: Table): unknown {
  const series = checked.map(({ name, unit, noise, changes }) => ({
    name,
    unit,
    noise,
    changes: changes.map(({ index, ratio, kind, from, before, after }) => {
      return { index, label: rows[index]?.label, ratio, kind, from, before, after };
    }),
  }));
  return { series };
}

function render(checked: Checked[], { rows }: Table): string {
  const changed = checked.filter(({ changes }) => changes.length > 0);
  const blocks = changed.map(({ name, unit, values, noise, changes }) => {
    const points = rows.map(({ label }, row) => ({ label: label || `row ${row}`, value: values[row] ?? null }));
    const chart = historyText({ title: name, unit, points, changes });
    return `${spellControls(name)} (noise ${formatShare(noise)})\n${chart.replace(/^/gm, '  ')}`;
  });
  const count = changed.reduce((total, { changes }) => total + changes.length, 0);
  const found = count === 0 ? 'No change in' : `${count} ${count === 1 ? 'change' : 'changes'} in ${changed.length} of`;
  return [
    ...blocks,
    `${found} ${checked.length} series, over ${rows.length} ${rows.length === 1 ? 'row' : 'rows'}.`,
  ].join('\n\n');
}
