import type { Job, LogWindow } from '@perfbot/contracts/api';
import { useEffect, useState } from 'preact/hooks';
import { callApi } from '../call-api.js';
import { isOver } from '../parts/job-status.js';
import { RETRY_MS, repeat } from '../use-api.js';

const REFRESH_MS = 700;
/** What the page holds at most, whatever the log's size. */
const MAX_BYTES = 512 * 1024;

export interface Log {
  /** They join up, oldest first. */
  windows: LogWindow[];
  size: number;
  error: string | null;
  /** New lines are added as they come. */
  isFollowing: boolean;
  show(part: 'start' | 'earlier' | 'later' | 'end'): void;
}

const bytesOf = (windows: LogWindow[]): number => (windows.at(-1)?.end ?? 0) - (windows[0]?.start ?? 0);

/** Adds a window, and drops what then is too much at the other end. One that doesn't join on replaces them all. */
function joined(windows: LogWindow[], added: LogWindow): LogWindow[] {
  const isEarlier = added.start < added.end && added.end === windows[0]?.start;
  if (!isEarlier && added.start !== windows.at(-1)?.end) return [added];
  if (added.start === added.end) return windows;
  const all = isEarlier ? [added, ...windows] : [...windows.filter(({ text }) => text !== ''), added];
  while (bytesOf(all) > MAX_BYTES) all.splice(isEarlier ? -1 : 0, 1);
  return all;
}

export function useLog(job: Job): Log {
  const { link } = job;
  const hasEnded = isOver(job);
  const [state, setState] = useState({ windows: [] as LogWindow[], size: 0, error: null as string | null });
  const [isFollowing, setFollowing] = useState(true);
  const { windows } = state;

  async function load(range: { from?: number; before?: number }, signal?: AbortSignal): Promise<LogWindow | null> {
    try {
      const added = await callApi('getLog', { link, ...range }, signal);
      setState((last) => ({ windows: joined(last.windows, added), size: added.size, error: null }));
      return added;
    } catch (error) {
      if (!signal?.aborted) setState((last) => ({ ...last, error: (error as Error).message }));
      return null;
    }
  }

  useEffect(() => {
    if (!isFollowing) return undefined;
    let from = windows.at(-1)?.end;
    return repeat(async (signal) => {
      const added = await load({ from }, signal);
      if (!added) return RETRY_MS;
      // Far behind, it skips to the end.
      from = added.size - added.end > MAX_BYTES ? undefined : added.end;
      if (added.end < added.size && added.text !== '') return 0;
      return hasEnded ? null : REFRESH_MS;
    });
  }, [link, hasEnded, isFollowing]);

  const ranges = {
    start: { from: 0 },
    earlier: { before: windows[0]?.start },
    later: { from: windows.at(-1)?.end },
    end: {},
  };
  return {
    ...state,
    isFollowing,
    show(part) {
      setFollowing(false);
      void load(ranges[part]).then((added) =>
        setFollowing(part === 'end' || (part === 'later' && added?.end === added?.size)),
      );
    },
  };
}
