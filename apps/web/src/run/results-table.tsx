import type { Report } from '@perfbot/contracts';
import type { Job } from '@perfbot/contracts/api';
import { formatCount, isAlone, legend, type Row, rankRows, visibleLine } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Choice, Empty } from '../parts/states.js';
import { filterRows, type Order, type SortKey, sortRows } from './arrange-rows.js';
import { IntervalAxis, reachOf } from './interval-plot.js';
import { ResultRow } from './result-row.js';

/** Rows are added as they are asked for, so that a report of thousands opens as quickly as one of ten. */
const PAGE_ROWS = 100;

export function ResultsTable({ job, report }: { job: Job; report: Report }): VNode {
  const ranked = useMemo(() => rankRows(report), [report]);
  const [order, setOrder] = useState<Order>({ key: 'verdict', isDescending: false });
  const [text, setText] = useState('');
  const [verdict, setVerdict] = useState('all');
  const [limit, setLimit] = useState(PAGE_ROWS);
  const sorted = useMemo(() => sortRows(ranked, order), [ranked, order]);
  const rows = useMemo(
    () => filterRows(sorted, text).filter(({ result }) => verdict === 'all' || result.verdict === verdict),
    [sorted, text, verdict],
  );
  const [open, setOpen] = useState(new Set(ranked.slice(0, 1)));
  const toggle = (row: Row): void => setOpen(new Set(open.delete(row) ? open : open.add(row)));

  const alone = isAlone(report);
  const [first, ...later] = report.comparisons;
  const labels = { base: visibleLine(first?.base?.label ?? ''), head: visibleLine(first?.head.label ?? '') };
  if (later.length > 0) labels.head = 'At commit';
  else if (labels.head === labels.base) labels.head += ' again';
  const shown = rows.slice(0, limit);
  const layout = { alone, labels, reach: reachOf(shown), namesCommit: later.length > 0 };
  const verdicts = useMemo(() => countVerdicts(ranked), [ranked]);

  const heading = (key: SortKey, title: string): VNode => {
    const isDescending = order.key === key ? !order.isDescending : key !== 'name' && key !== 'verdict';
    const sort = order.key !== key ? undefined : order.isDescending ? 'descending' : 'ascending';
    return (
      <th scope="col" class={`by-${key}`} aria-sort={sort}>
        <button type="button" onClick={() => setOrder({ key, isDescending })}>
          {title}
        </button>
      </th>
    );
  };
  return (
    <section>
      <header class="bar">
        <h2>Results</h2>
        {verdicts.length > 2 && <Choice label="Verdict" options={verdicts} chosen={verdict} onChoose={setVerdict} />}
        <input
          type="search"
          aria-label="Filter the results"
          placeholder="Filter"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </header>
      {rows.length === 0 ? (
        <Empty title="No result matches" />
      ) : (
        <table class="card results">
          <thead>
            <tr>
              {heading('name', 'Benchmark')}
              {!alone && heading('base', labels.base)}
              {heading('head', labels.head)}
              {!alone && heading('ratio', 'Ratio')}
              {!alone && <IntervalAxis reach={layout.reach} />}
              {heading('verdict', 'Verdict')}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <ResultRow key={row} {...{ job, report, row, layout, toggle }} isOpen={open.has(row)} />
            ))}
          </tbody>
        </table>
      )}
      {rows.length > PAGE_ROWS && (
        <p class="pager">
          <span class="muted small" role="status">
            {formatCount(shown.length)} of {formatCount(rows.length)} rows
          </span>
          <button type="button" aria-disabled={rows.length <= limit} onClick={() => setLimit(limit + 5 * PAGE_ROWS)}>
            Show more
          </button>
        </p>
      )}
      <p class="muted small">{useMemo(() => legend(report, true), [report])}</p>
    </section>
  );
}

/** In the order of their importance. */
function countVerdicts(ranked: Row[]): [string, string][] {
  const counts = new Map([['all', ranked.length]]);
  for (const { result } of ranked) counts.set(result.verdict, (counts.get(result.verdict) ?? 0) + 1);
  return [...counts].map(([verdict, count]) => [verdict, `${verdict} ${formatCount(count)}`]);
}
