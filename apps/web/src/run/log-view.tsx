import type { Job, LogWindow } from '@perfbot/contracts/api';
import { visibleBlock } from '@perfbot/report/wording';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isOver } from '../parts/job-status.js';
import { Scroller } from '../parts/scroller.js';
import { Badge } from '../parts/states.js';
import { jobPath } from '../urls.js';
import { formatBytes } from './downloads.js';
import { type Part, useLog } from './use-log.js';

/** Less than a line, so that one press of a key counts as leaving the end. */
const END_SLACK = 8;

const isScrolledToEnd = (box: Element): boolean => box.scrollHeight - box.scrollTop - box.clientHeight < END_SLACK;

export function LogView({ job }: { job: Job }): VNode {
  const [isHeld, setHeld] = useState(false);
  const log = useLog(job, isHeld);
  const { windows, size, error } = log;
  const [start, end] = [windows[0]?.start ?? 0, windows.at(-1)?.end ?? 0];
  const lines = useRef<HTMLPreElement>(null);
  const asked = useRef<Part | null>('end');
  const box = lines.current?.parentElement;
  // Read before the new lines go in: whoever has scrolled up is left where they are.
  const wasAtEnd = !box || isScrolledToEnd(box);

  useLayoutEffect(() => {
    const scroller = lines.current?.parentElement;
    const [first, last] = [lines.current?.firstElementChild, lines.current?.lastElementChild] as HTMLElement[];
    if (!scroller || !first || !last) return;
    const part = asked.current ?? (wasAtEnd && log.isLive ? 'end' : null);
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

  const button = (part: Part, text: string, isIdle: boolean): VNode => (
    <button
      type="button"
      aria-disabled={isIdle}
      onClick={() => {
        if (isIdle) return;
        asked.current = part;
        setHeld(part !== 'end');
        log.show(part);
      }}
    >
      {text}
    </button>
  );
  const isAtEnd = end >= size && (log.isLive || isOver(job));
  const isPaused = !isOver(job) && (isHeld || !log.isLive);
  return (
    <section>
      <header class="bar">
        <h2>Log {!isOver(job) && <Badge tone={isPaused ? 'plain' : 'busy'}>{isPaused ? 'Paused' : 'Live'}</Badge>}</h2>
        {(start > 0 || !log.isLive || isPaused) && (
          <fieldset class="choice" aria-label="Part of the log">
            {button('start', 'Start', start === 0)}
            {button('earlier', 'Earlier', start === 0)}
            {button('later', 'Later', isAtEnd)}
            {button('end', 'End', isAtEnd && !isHeld)}
          </fieldset>
        )}
        <a class="small" href={jobPath(job, 'log.txt')}>
          Plain text, {formatBytes(size)}
        </a>
      </header>
      {error && <p class="notice bad">{error}</p>}
      <Scroller label="Log" class="code log" onScroll={(scroller) => setHeld(!isScrolledToEnd(scroller))}>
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
