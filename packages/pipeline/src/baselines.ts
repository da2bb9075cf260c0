import type { Comparison, Result } from '@perfbot/contracts';
import type { ListedBenchmark } from '@perfbot/harnesses';

/** Tells on each time row how it stands to the benchmark that the user marked as its baseline. */
export function noteBaselines(comparison: Comparison, ofHead: ListedBenchmark[]): void {
  for (const { name, baseline: baselineName } of ofHead) {
    if (!baselineName) continue;
    const [row, baseline] = [name, baselineName].map((wanted) =>
      comparison.results.find((result) => result.name === wanted && result.metric === 'time'),
    );
    if (!row || !baseline) continue;
    const ratios = (['base', 'head'] as const).flatMap((role) => {
      const ratio = ratioOf(row, baseline, role);
      return ratio === null ? [] : [`${ratio} on ${comparison[role]?.label}`];
    });
    if (ratios.length > 0)
      row.warnings.push(`Its time over that of its baseline, ${baselineName}: ${ratios.join(', ')}.`);
  }
}

/** A baseline that can't be told from an empty method has a warning, and would give a wild ratio. */
function ratioOf(row: Result, baseline: Result, role: 'base' | 'head'): string | null {
  const [time, baselineTime] = [row[role], baseline[role]];
  if (time === null || !baselineTime || (baseline.ratio === null && baseline.warnings.length > 0)) return null;
  return (time / baselineTime).toFixed(2);
}
