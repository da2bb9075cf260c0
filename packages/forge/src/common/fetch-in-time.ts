import { fetchByProxy } from '@perfbot/http';

const TIMEOUT_MS = 20_000;

/** Resolves only once the whole body has come, so that one which breaks off is never taken for an empty one. */
export async function fetchInTime(url: string, init: RequestInit, signal: AbortSignal): Promise<Response> {
  signal.throwIfAborted();
  const request = new AbortController();
  const abort = (): void => request.abort(new Error('it took too long'));
  const timer = setTimeout(abort, TIMEOUT_MS);
  signal.addEventListener('abort', abort);
  try {
    const response = await fetchByProxy(url, { ...init, signal: request.signal });
    await response.clone().arrayBuffer();
    return response;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}
