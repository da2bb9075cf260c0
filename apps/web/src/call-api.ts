import { API_ROOT, type InputOf, type Operation, PATHS, type ReplyOf } from '@perfbot/contracts/api';
import { PREFIX } from './urls.js';

export class ApiError extends Error {
  constructor(
    message: string,
    /** Whether asking again may help. */
    readonly isTransient: boolean,
  ) {
    super(message);
  }
}

export async function callApi<Name extends Operation>(
  name: Name,
  input: InputOf<Name>,
  signal?: AbortSignal,
): Promise<ReplyOf<Name>> {
  let path = PATHS[name];
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(input)) {
    if (path.includes(`{${key}}`)) path = path.replace(`{${key}}`, encodeURIComponent(String(value)));
    else if (value !== undefined) query.set(key, String(value));
  }
  const response = await fetch(`${PREFIX}${API_ROOT}${path}?${query}`, { signal }).catch(() => null);
  // The session has ended. The page's own address leads through signing in, and back.
  if (response?.status === 401) location.reload();
  const body = await response?.json().catch(() => null);
  if (response?.ok && body) return body;
  const isTransient = !response || response.ok || response.status >= 500 || response.status === 429;
  throw new ApiError(body?.error ?? "The server can't be reached.", isTransient);
}
