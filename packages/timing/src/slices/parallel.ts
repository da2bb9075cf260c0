import { sum } from '@perfbot/stats';
import { hasChildren, type Slice } from './slice.js';
import { splitOffRecent } from './warm-up.js';

/** Below this, the other threads are taken for the runtime's compiler and collector. */
const OTHERS_SHARE = 0.15;
const THREADS_AT_ONCE = 1.15;

/** Whether a warm launch gains from several cores. Threads that wait for one count, so busy neighbours hide nothing. */
export function runsInParallel(warmUp: Slice[]): boolean {
  const [, recent] = splitOffRecent(warmUp);
  // What child processes do is not in the accounts.
  if (hasChildren(recent)) return true;
  const total = (name: 'cpuNs' | 'runNs' | 'waitNs' | 'othersWaitNs'): number =>
    sum(recent.map(({ accounts }) => accounts?.[name] ?? 0));
  const [cpuNs, wallNs] = [total('cpuNs'), sum(recent.map((slice) => slice.wallNs))];
  const wantedNs = cpuNs + total('waitNs') + total('othersWaitNs');
  return cpuNs - total('runNs') > OTHERS_SHARE * cpuNs && wantedNs > THREADS_AT_ONCE * wallNs;
}
