import type { Timing } from './timer.js';

const THREADS_AT_ONCE = 1.05;
const MOSTLY_BUSY = 0.75;
/** A process that shares its core is preempted far more often than this. */
const QUIET = { preemptions: 2, everyNs: 10e6 };

/** False only where a launch on several cores shows that it had no use for them. */
export function mayRunInParallel({ wall, waited, cpu, preemptions }: Timing): boolean {
  const threads = cpu / Math.max(1, wall - (waited ?? 0));
  if (threads > THREADS_AT_ONCE) return true;
  // Two threads that each get half a core look like one. So do two that work between long sleeps.
  const isContended = preemptions > QUIET.preemptions + cpu / QUIET.everyNs;
  return isContended ? waited === null : threads < MOSTLY_BUSY;
}
