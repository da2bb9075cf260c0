import type { Callback } from './tree.js';

/** Takes any chain of calls, as an assertion that always holds would. */
export const anything: Callback = new Proxy(() => {}, {
  get: (_, key) => (key === 'then' ? undefined : anything),
  apply: () => anything,
});
