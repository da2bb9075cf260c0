import type { Chart, ChartName, Repository } from '@perfbot/contracts/api';
import { formatCount, metricLabel, plural, visibleLine } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Loaded } from '../parts/states.js';
import { Name } from '../parts/text.js';
import { historyPath, nameOf } from '../urls.js';
import { IDLE_REFRESH_MS, useApi } from '../use-api.js';
import { ChartView } from './chart-view.js';
import { type Range, rangeAround } from './columns.js';

interface Props {
  repository: Repository;
  id: number;
  /** Null when it is known only once the chart has come. */
  name: ChartName | null;
}

/** A chart of spans reads all of its points. */
const CROWDED_REFRESH_MS = 60_000;

/** Asks for its points only while it is in view, or nearly. */
export function ChartCard({ repository, id, name: known }: Props): VNode {
  const card = useRef<HTMLElement>(null);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    const onChange = (entries: IntersectionObserverEntry[]): void => setNear(entries.at(-1)?.isIntersecting ?? false);
    const observer = new IntersectionObserver(onChange, { rootMargin: '200px' });
    if (card.current) observer.observe(card.current);
    return () => observer.disconnect();
  }, []);

  const [range, setRange] = useState<Partial<Range>>({});
  const asked = useApi('getChart', isNear ? { ...nameOf(repository), id, ...range } : null, ({ series }) =>
    series.some(({ spans }) => spans.length > 0) ? CROWDED_REFRESH_MS : IDLE_REFRESH_MS,
  );
  const name = asked.reply ?? known;
  return (
    <section ref={card} class="card chart" aria-busy={asked.isStale && !asked.error}>
      <header class="bar">
        {name && (
          <div>
            <h2>
              <a href={historyPath(repository, name)}>
                <Name text={name.benchmark} />
              </a>
            </h2>
            <p class="muted small dotted">
              <bdi>{visibleLine(name.suite)}</bdi>
              <span>
                {metricLabel(name.metric) ?? visibleLine(name.metric)}, {name.direction} is better
              </span>
              {asked.reply && <span class="extent">{describeExtent(asked.reply)}</span>}
            </p>
          </div>
        )}
        {asked.reply && <Zoom chart={asked.reply} onZoom={setRange} />}
      </header>
      <Loaded asked={asked}>{(chart) => <ChartView {...{ repository, chart }} onZoom={setRange} />}</Loaded>
    </section>
  );
}

function describeExtent({ from, to, commitCount }: Chart): string {
  const shown = to - from + 1;
  return `${shown < commitCount ? `${formatCount(shown)} of ` : ''}${plural(commitCount, 'commit')}`;
}

function Zoom({ chart, onZoom }: { chart: Chart; onZoom(range: Partial<Range>): void }): VNode {
  const [middle, width] = [(chart.from + chart.to) / 2, chart.to - chart.from + 1];
  const button = (text: string, label: string, range: Partial<Range>): VNode => {
    const isIdle = range.from === chart.from && range.to === chart.to;
    return (
      <button
        type="button"
        aria-label={label}
        title={label}
        aria-disabled={isIdle}
        onClick={() => isIdle || onZoom(range)}
      >
        {text}
      </button>
    );
  };
  return (
    <fieldset class="choice" aria-label="Range">
      {button('←', 'Earlier', rangeAround(middle - width / 2, width, chart))}
      {button('→', 'Later', rangeAround(middle + width / 2, width, chart))}
      {button('+', 'Zoom in', rangeAround(middle, width / 2, chart))}
      {button('−', 'Zoom out', rangeAround(middle, width * 2, chart))}
      {button('Recent', 'Recent commits', {})}
      {button('All', 'All commits', rangeAround(0, chart.commitCount, chart))}
    </fieldset>
  );
}
