import type { Job, LogWindow } from '@perfbot/contracts/api';
import { visibleBlock } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { isOver } from '../parts/job-status.js';
import { Scroller } from '../parts/scroller.js';
import { Badge } from '../parts/states.js';
import { jobPath } from '../urls.js';
import { formatBytes } from './downloads.js';
import { type Log, useLog } from './use-log.js';

export function LogView({ job }: { job: Job }): VNode {
  const log = useLog(job);
  const { windows, size, error } = log;
  const [start, end] = [windows[0]?.start ?? 0, windows.at(-1)?.end ?? 0];
  const lines = useRef<HTMLPreElement>(null);
  const asked = useRef<Parameters<Log['show']>[0] | null>('end');
  const box = lines.current?.parentElement;
  // Read before the new lines go in: whoever has scrolled up is left where they are.
  const wasAtEnd = !box || box.scrollHeight - box.scrollTop - box.clientHeight < 24;

  useLayoutEffect(() => {
    const scroller = lines.current?.parentElement;
    const [first, last] = [lines.current?.firstElementChild, lines.current?.lastElementChild] as HTMLElement[];
    if (!scroller || !first || !last) return;
    const part = asked.current ?? (wasAtEnd && log.isFollowing ? 'end' : null);
    const half = scroller.clientHeight / 2;
    const tops = {
      start: 0,
      earlier: first.offsetHeight - half,
      later: last.offsetTop - half,
      end: scroller.scrollHeight,
    };
    if (part) scroller.scrollTop = tops[part];
    asked.current = null;
  }, [windows]);

  const button = (part: Parameters<Log['show']>[0], text: string, isIdle: boolean): VNode => (
    <button
      type="button"
      aria-disabled={isIdle}
      onClick={() => {
        if (isIdle) return;
        asked.current = part;
        log.show(part);
      }}
    >
      {text}
    </button>
  );
  const isAtEnd = end >= size && (log.isFollowing || isOver(job));
  return (
    <section>
      <header class="bar">
        <h2>Log {!isOver(job) && log.isFollowing && <Badge tone="busy">Live</Badge>}</h2>
        {(start > 0 || !log.isFollowing) && (
          <fieldset class="choice" aria-label="Part of the log">
            {button('start', 'Start', start === 0)}
            {button('earlier', 'Earlier', start === 0)}
            {button('later', 'Later', isAtEnd)}
            {button('end', 'End', isAtEnd)}
          </fieldset>
        )}
        <a class="small" href={jobPath(job, 'log.txt')}>
          Plain text, {formatBytes(size)}
        </a>
      </header>
      {error && <p class="notice bad">{error}</p>}
      <Scroller label="Log" class="code log">
        <pre ref={lines}>
          {windows.map((window) => (
            <Lines key={window.start} window={window} />
          ))}
        </pre>
        {size === 0 && <p class="muted">{isOver(job) ? 'The worker sent no log.' : 'No lines yet.'}</p>}
      </Scroller>
    </section>
  );
}

function Lines({ window }: { window: LogWindow }): VNode {
  return <span>{useMemo(() => visibleBlock(window.text), [window])}</span>;
}
