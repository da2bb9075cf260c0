import type { InputOf, Operation, ReplyOf } from '@perfbot/contracts/api';
import { useEffect, useState } from 'preact/hooks';
import { type ApiError, callApi } from './call-api.js';

export const RETRY_MS = 3000;
/** For what changes by itself, but seldom. */
export const IDLE_REFRESH_MS = 5000;

export interface ApiState<Reply> {
  /** The last that came. It stays while the next is on its way. */
  reply: Reply | null;
  error: ApiError | null;
  /** The reply is to an earlier input. */
  isStale: boolean;
}

/** Asks whenever the input changes, and again for as long as `againInMs` gives a time. A null input asks nothing. */
export function useApi<Name extends Operation>(
  name: Name,
  input: InputOf<Name> | null,
  againInMs: (reply: ReplyOf<Name>) => number | null = () => null,
): ApiState<ReplyOf<Name>> {
  const key = JSON.stringify(input);
  const [state, setState] = useState({ key, reply: null as ReplyOf<Name> | null, error: null as ApiError | null });
  useEffect(() => {
    if (input === null) return undefined;
    return repeat(async (signal) => {
      try {
        const reply = await callApi(name, input, signal);
        // An answer that is no news keeps its identity, so that nothing is drawn again under the reader's hand.
        const keptOf = (last: ReplyOf<Name> | null): ReplyOf<Name> =>
          last !== null && JSON.stringify(last) === JSON.stringify(reply) ? last : reply;
        if (!signal.aborted) setState((last) => ({ key, reply: keptOf(last.reply), error: null }));
        return againInMs(reply);
      } catch (thrown) {
        const error = thrown as ApiError;
        if (!signal.aborted) setState(({ reply }) => ({ key, reply: error.isTransient ? reply : null, error }));
        return error.isTransient ? RETRY_MS : null;
      }
    });
  }, [name, key]);
  return { reply: state.reply, error: state.error, isStale: input !== null && state.key !== key };
}

/** Runs a step now, and again after the time that it gives, but not in a hidden tab. Returns what stops it. */
export function repeat(step: (signal: AbortSignal) => Promise<number | null>): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;
  const run = async (): Promise<void> => {
    const delay = signal.aborted ? null : await step(signal);
    if (delay === null) return;
    setTimeout(() => {
      if (document.hidden) document.addEventListener('visibilitychange', run, { once: true, signal });
      else void run();
    }, delay);
  };
  void run();
  return () => stopping.abort();
}
