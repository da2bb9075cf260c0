import { setTimeout as sleep } from 'node:timers/promises';
import type { Launch } from './launch.js';
import { concurrentShare, type Slice } from './slice.js';

const SUSPECT = { slices: 4, concurrentShare: 0.25 };
const PAUSE = { milliseconds: 20, count: 12, busyNs: 0.5e6 };

/** Whether a thread of a warm launch keeps running though no calls are made. Work that the calls left it would end. */
export async function hasSpinningThread(launch: Launch, warmUp: Slice[]): Promise<boolean> {
  if (concurrentShare(warmUp.slice(-SUSPECT.slices)) < SUSPECT.concurrentShare) return false;
  for (let pause = 0; pause < PAUSE.count; pause++) {
    await sleep(PAUSE.milliseconds);
    const { accounts } = await launch.slice(1, true);
    if ((accounts?.backgroundNs ?? 0) < PAUSE.busyNs) return false;
  }
  return true;
}
