import type { Repository, Series } from '@perfbot/contracts/api';
import { plural, visibleLine } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { Badge } from '../parts/states.js';
import { Commit, formatChange } from '../parts/text.js';

const MAX_LISTED = 6;

const MARKS = {
  cpu: 'the CPU changed',
  image: 'the image changed',
  benchmark: 'the benchmark changed',
  import: 'imported results end',
};

/** The plot's change points and marks in words, newest first. */
export function ChartEvents({ repository, series }: { repository: Repository; series: Series[] }): VNode | null {
  const changes = series
    .flatMap(({ machine, changes: own }) => own.map((change) => ({ ...change, machine })))
    .sort((a, b) => b.index - a.index);
  const marks = new Set(
    series.flatMap((one) => one.marks.flatMap(({ changed }) => changed.map((kind) => MARKS[kind]))),
  );
  if (changes.length + marks.size === 0) return null;
  return (
    <ul class="events small">
      {changes
        .slice(0, MAX_LISTED)
        .map(({ index, machine, kind, ratio, commit, rangeStart, title, isConfirmed, issueUrl }) => (
          <li key={`${index} ${machine}`}>
            <Badge tone={kind === 'regression' ? 'bad' : 'good'}>
              {ratio !== null && formatChange(ratio)} {kind === 'regression' ? 'worse' : 'better'}
            </Badge>{' '}
            {rangeStart && [
              'Somewhere from ',
              <Commit key="start" repository={repository} commit={rangeStart} />,
              ' to ',
            ]}
            <Commit repository={repository} commit={commit} /> {!rangeStart && <bdi>{visibleLine(title)}</bdi>}{' '}
            <span class="muted">
              on {visibleLine(machine)}
              {!isConfirmed && ', unconfirmed'}
            </span>{' '}
            {issueUrl && <a href={issueUrl}>Issue</a>}
          </li>
        ))}
      {changes.length > MAX_LISTED && (
        <li class="muted">And {plural(changes.length - MAX_LISTED, 'earlier change')}. Zoom in to list them.</li>
      )}
      {marks.size > 0 && (
        <li class="muted">Values don't compare across a grey line: {[...marks].join(', or ')} there.</li>
      )}
    </ul>
  );
}
