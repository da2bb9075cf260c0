import type { Job } from '@perfbot/contracts/api';
import { formatCount, plural } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Loaded } from '../parts/states.js';
import { Name } from '../parts/text.js';
import { filePath, jobPath } from '../urls.js';
import { useApi } from '../use-api.js';

const FIRST_FILES = 8;

export function formatBytes(bytes: number): string {
  const step = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  const amount = bytes / 1000 ** step;
  return `${amount.toFixed(step > 0 && amount < 10 ? 1 : 0)} ${['B', 'kB', 'MB', 'GB'][step]}`;
}

export function Downloads({ job }: { job: Job }): VNode {
  const asked = useApi('listFiles', { link: job.link });
  const [showsAll, setShowsAll] = useState(false);
  const zipBytes = asked.reply?.zipBytes ?? null;
  return (
    <section>
      <header class="bar">
        <h2>Downloads</h2>
        {zipBytes !== null && (
          <a class="button primary" href={jobPath(job, 'artifacts.zip')}>
            Download the zip, {formatBytes(zipBytes)}
          </a>
        )}
      </header>
      <Loaded asked={asked}>
        {({ files, count }) =>
          zipBytes === null ? (
            <p class="muted">This job has no zip.</p>
          ) : (
            <ul class="card rows files">
              {files.slice(0, showsAll ? undefined : FIRST_FILES).map(({ path, bytes }) => (
                <li key={path} class="spread">
                  <a href={filePath(job, path)}>
                    <Name text={path} />
                  </a>
                  <span class="muted small whole">{formatBytes(bytes)}</span>
                </li>
              ))}
              {showsAll && count > files.length && (
                <li class="muted small">The zip has {formatCount(count - files.length)} more.</li>
              )}
              {count > FIRST_FILES && (
                <li key="toggle">
                  <button type="button" class="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
                    {showsAll ? 'Show fewer' : `Show all ${plural(count, 'file')}`}
                  </button>
                </li>
              )}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}
