import { setTimeout as sleep } from 'node:timers/promises';
import type { AnswerOf } from '@perfbot/contracts/launch';
import type { Launch } from './launch.js';
import type { Slice } from './slice.js';
import { asideShare } from './warm-up.js';

const SUSPECT = { slices: 4, asideShare: 0.25 };
const PAUSE = { milliseconds: 20, count: 12, busyNs: 0.5e6 };

/** Whether a thread of a warm launch keeps running though no calls are made. Work that the calls left it would end. */
export async function hasSpinningThread(launch: Launch, warmUp: Slice[]): Promise<boolean> {
  if (asideShare(warmUp.slice(-SUSPECT.slices)) < SUSPECT.asideShare) return false;
  for (let pause = 0; pause < PAUSE.count; pause++) {
    await sleep(PAUSE.milliseconds);
    const { scheduler } = await launch.slice(1, true);
    if ((scheduler?.backgroundNs ?? 0) < PAUSE.busyNs) return false;
  }
  return true;
}

/** The slice as if the benchmark had no other threads. */
export function ofCallingThread(timed: AnswerOf<'timed'>): AnswerOf<'timed'> {
  const { scheduler } = timed;
  return {
    ...timed,
    scheduler: scheduler && { ...scheduler, cpuNs: scheduler.runNs, othersWaitNs: 0, backgroundNs: 0 },
  };
}
