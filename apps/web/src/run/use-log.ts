import type { Job, LogWindow } from '@perfbot/contracts/api';
import { useLayoutEffect, useState } from 'preact/hooks';
import { callApi } from '../call-api.js';
import { isOver } from '../parts/job-status.js';
import { RETRY_MS, repeat } from '../use-api.js';

const REFRESH_MS = 700;
/** What the page holds of a log of any size. */
const MAX_BYTES = 512 * 1024;
/** While earlier lines are read, none is dropped. New ones are added up to this, and then wait. */
const MAX_HELD_BYTES = 2 * MAX_BYTES;

export type Part = 'start' | 'earlier' | 'later' | 'end';

interface State {
  /** They join up, oldest first. */
  windows: LogWindow[];
  size: number;
  error: string | null;
  /** The last window is where new lines go. */
  isLive: boolean;
}

export interface Log extends State {
  show(part: Part): void;
}

const bytesOf = (windows: LogWindow[]): number => (windows.at(-1)?.end ?? 0) - (windows[0]?.start ?? 0);

/** Adds a window, and drops what then is too much at the other end. One that doesn't join on replaces them all. */
function joined(windows: LogWindow[], added: LogWindow, maxBytes: number): LogWindow[] {
  const isEarlier = added.start < added.end && added.end === windows[0]?.start;
  if (!isEarlier && added.start !== windows.at(-1)?.end) return [added];
  if (added.start === added.end) return windows;
  const all = isEarlier ? [added, ...windows] : [...windows.filter(({ text }) => text !== ''), added];
  while (bytesOf(all) > maxBytes) all.splice(isEarlier ? -1 : 0, 1);
  return all;
}

/** `isHeld` says that the reader has scrolled away from the last line. */
export function useLog(job: Job, isHeld: boolean): Log {
  const { link } = job;
  const hasEnded = isOver(job);
  const [state, setState] = useState<State>({ windows: [], size: 0, error: null, isLive: true });
  const [isMoving, setMoving] = useState(false);
  const { windows } = state;
  const isFollowing = state.isLive && !isMoving && !(isHeld && bytesOf(windows) > MAX_HELD_BYTES);

  async function load(
    range: { from?: number; before?: number },
    part: Part | null,
    signal?: AbortSignal,
  ): Promise<LogWindow | null> {
    try {
      const added = await callApi('getLog', { link, ...range }, signal);
      signal?.throwIfAborted();
      setState((last) => {
        const all = joined(last.windows, added, isHeld && !part ? Infinity : MAX_BYTES);
        const keepsEnd = last.isLive && all.at(-1) === last.windows.at(-1);
        const isLive = !part || part === 'end' || added.end === added.size || keepsEnd;
        return { windows: all, size: added.size, error: null, isLive };
      });
      return added;
    } catch (error) {
      if (!signal?.aborted) setState((last) => ({ ...last, error: (error as Error).message }));
      return null;
    }
  }

  // Not after the next paint: by then an answer that was asked for before the reader scrolled may have moved the lines.
  useLayoutEffect(() => {
    if (!isFollowing) return undefined;
    let from = windows.at(-1)?.end;
    return repeat(async (signal) => {
      const added = await load({ from }, null, signal);
      if (!added) return RETRY_MS;
      // Far behind, it skips to the end.
      from = !isHeld && added.size - added.end > MAX_BYTES ? undefined : added.end;
      if (added.end < added.size && added.text !== '') return 0;
      return hasEnded ? null : REFRESH_MS;
    });
  }, [link, hasEnded, isFollowing, isHeld]);

  const ranges = {
    start: { from: 0 },
    earlier: { before: windows[0]?.start },
    later: { from: windows.at(-1)?.end },
    end: {},
  };
  return {
    ...state,
    show(part) {
      setMoving(true);
      void load(ranges[part], part).then(() => setMoving(false));
    },
  };
}
