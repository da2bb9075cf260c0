import type { Comparison, Counter, FunctionTime } from '@perfbot/contracts';
import { counterCells, functionCells, type Quoting, visibleLine } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { Scroller } from '../parts/scroller.js';
import { Name } from '../parts/text.js';

const MAX_FUNCTIONS = 15;

const AS_IS: Quoting = { name: String, sentence: String };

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

function Amounts(props: { cells: ReturnType<typeof counterCells>; comparison: Comparison; tone?: string }): VNode {
  const { cells, comparison, tone } = props;
  return (
    <>
      {comparison.base && <td>{cells.base}</td>}
      <td>{cells.head}</td>
      {comparison.base && <td class={tone && `tinted ${tone}`}>{cells.change}</td>}
    </>
  );
}

export function FunctionTable({ functions, comparison }: { functions: FunctionTime[]; comparison: Comparison }): VNode {
  const shown = functions.slice(0, MAX_FUNCTIONS);
  const cellsOf = functionCells(shown, AS_IS);
  const rows = shown.map((one, index) => (
    <tr key={index}>
      <th scope="row">
        <Name text={one.name} /> <bdi class="muted small">{visibleLine(one.file)}</bdi>
      </th>
      <Amounts
        cells={cellsOf(one)}
        comparison={comparison}
        tone={one.difference ? (one.difference > 0 ? 'bad' : 'good') : undefined}
      />
    </tr>
  ));
  return <Table title="Own time for each operation" comparison={comparison} rows={rows} />;
}

/** Counters have no verdict, and so no colour. */
export function CounterTable({ counters, comparison }: { counters: Counter[]; comparison: Comparison }): VNode {
  const rows = counters.map((counter) => (
    <tr key={counter.name}>
      <th scope="row">
        <Name text={counter.name} />
      </th>
      <Amounts cells={counterCells(counter, AS_IS)} comparison={comparison} />
    </tr>
  ));
  return <Table title="Counts for each operation" comparison={comparison} rows={rows} />;
}
