import type { Repository } from '@perfbot/contracts/api';
import { formatCount, plural, visibleLine } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { RepositoryHeading, type RepositoryInput } from '../parts/repository-heading.js';
import { Empty, Loaded } from '../parts/states.js';
import { historyPath, nameOf } from '../urls.js';
import { IDLE_REFRESH_MS, useApi } from '../use-api.js';
import { useQuery } from '../use-query.js';
import { ChartCard } from './chart-card.js';

const CHARTS_PER_PAGE = 20;

export function HistoryPage({ repository }: RepositoryInput): VNode {
  const id = Number(useQuery('chart')[0]);
  return (
    <>
      <RepositoryHeading repository={repository} tab="history" />
      {id ? (
        <>
          <p class="toolbar">
            <a href={historyPath(repository)}>← All benchmarks</a>
          </p>
          <ChartCard repository={repository} id={id} name={null} />
        </>
      ) : (
        <ChartList repository={repository} />
      )}
    </>
  );
}

function ChartList({ repository }: { repository: Repository }): VNode {
  const { owner, name } = nameOf(repository);
  const [wanted, setBranch] = useQuery('branch');
  const [search, setSearch] = useQuery('search');
  const [skipped, setSkipped] = useQuery('offset');
  const offset = Number(skipped) || 0;
  const anew = (change: (value: string) => void, value: string): void => {
    setSkipped('');
    change(value);
  };
  const turn = (text: string, to: number, isPossible: boolean): VNode => (
    <button
      type="button"
      aria-disabled={!isPossible}
      onClick={() => {
        if (!isPossible) return;
        setSkipped(to > 0 ? String(to) : '');
        scrollTo(0, 0);
      }}
    >
      {text}
    </button>
  );
  return (
    <Loaded
      asked={useApi('listCharts', { owner, name, branch: wanted || undefined, search, offset }, () => IDLE_REFRESH_MS)}
    >
      {({ branches, branch, charts, count }) =>
        branches.length === 0 ? (
          <Empty title="No history yet">
            A suite that runs on pushes, or on a schedule, adds a point here for each commit that it measures.
          </Empty>
        ) : (
          <>
            <search class="toolbar">
              <input
                type="search"
                aria-label="Find a benchmark"
                placeholder="Find a benchmark"
                maxLength={300}
                value={search}
                onInput={(event) => anew(setSearch, event.currentTarget.value)}
              />
              <select
                aria-label="Branch"
                value={branch ?? ''}
                onChange={(event) => anew(setBranch, event.currentTarget.value)}
              >
                {branches.map((one) => (
                  <option key={one} value={one}>
                    {visibleLine(one)}
                  </option>
                ))}
              </select>
              <span class="muted small" role="status">
                {plural(count, 'chart')}
              </span>
              <span class="muted small hint">Drag to zoom, and click for the commit. Or use ← →, + − and Enter.</span>
            </search>
            {charts.length === 0 && <Empty title="No benchmark matches" />}
            {charts.map((chart) => (
              <ChartCard key={chart.id} repository={repository} id={chart.id} name={chart} />
            ))}
            {count > CHARTS_PER_PAGE && (
              <nav class="pager" aria-label="Pages">
                {turn('Previous', offset - CHARTS_PER_PAGE, offset > 0)}
                <span class="muted small">
                  {formatCount(offset + 1)} to {formatCount(offset + charts.length)} of {formatCount(count)}
                </span>
                {turn('Next', offset + CHARTS_PER_PAGE, offset + CHARTS_PER_PAGE < count)}
              </nav>
            )}
          </>
        )
      }
    </Loaded>
  );
}
