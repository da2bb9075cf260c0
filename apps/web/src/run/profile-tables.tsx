import { amountFormatter, visibleLine } from '@perfbot/report/wording';
import type { Comparison, Counter, FunctionTime } from '@perfbot/results';
import type { VNode } from 'preact';
import { Scroller } from '../parts/scroller.js';
import { formatChange, Name } from '../parts/text.js';

const MAX_FUNCTIONS = 15;

const amount = (value: number | null, unit: string): string =>
  value === null ? '–' : amountFormatter([value], unit)(value);

function Table(props: { title: string; comparison: Comparison; rows: VNode[] }): VNode {
  const { base, head } = props.comparison;
  return (
    <Scroller label={props.title} class="card">
      <table class="numbers">
        <thead>
          <tr>
            <th scope="col">{props.title}</th>
            {base && <th scope="col">{visibleLine(base.label)}</th>}
            <th scope="col">{visibleLine(head.label)}</th>
            {base && <th scope="col">Change</th>}
          </tr>
        </thead>
        <tbody>{props.rows}</tbody>
      </table>
    </Scroller>
  );
}

export function FunctionTable({ functions, comparison }: { functions: FunctionTime[]; comparison: Comparison }): VNode {
  if (functions.length === 0) return <p class="muted">No function's time changed by more than noise.</p>;
  const rows = functions.slice(0, MAX_FUNCTIONS).map(({ name, file, base, head, difference }, index) => (
    <tr key={index}>
      <th scope="row">
        <Name text={name} /> <bdi class="muted small">{visibleLine(file)}</bdi>
      </th>
      {comparison.base && <td>{amount(base, 'ns')}</td>}
      <td>{amount(head, 'ns')}</td>
      {comparison.base && (
        <td class={difference ? `tinted ${difference > 0 ? 'bad' : 'good'}` : undefined}>
          {(difference ?? 0) > 0 && '+'}
          {amount(difference, 'ns')}
        </td>
      )}
    </tr>
  ));
  return <Table title="Own time for each operation" comparison={comparison} rows={rows} />;
}

/** Counters have no verdict, and so no colour. */
export function CounterTable({ counters, comparison }: { counters: Counter[]; comparison: Comparison }): VNode {
  const rows = counters.map(({ name, unit, base, head }) => (
    <tr key={name}>
      <th scope="row">
        <Name text={name} />
      </th>
      {comparison.base && <td>{amount(base, unit)}</td>}
      <td>{amount(head, unit)}</td>
      {comparison.base && <td>{base && head !== null && head !== base ? formatChange(head / base) : '–'}</td>}
    </tr>
  ));
  return <Table title="Counts for each operation" comparison={comparison} rows={rows} />;
}
