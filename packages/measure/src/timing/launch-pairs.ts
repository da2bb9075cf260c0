import { StepError } from '@perfbot/harness';
import { tryAgain } from '../try-again.js';
import type { NextPair } from './benchmark.js';
import { measureEnginePair } from './engine-pair.js';
import type { Method } from './method.js';
import { nextPace, withinBudget } from './pace.js';
import { type Contender, measurePair, SideError, type Track } from './pair.js';
import { runsInParallel } from './parallel.js';

export interface Needs {
  /** Whole launches of the harness's own engine take the place of slices. They keep all the cores. */
  hasOwnEngine: boolean;
  needsSeveralCores: boolean;
}

/** Launches a benchmark's pairs. The first decides the cores for all. They reject with a `SideError`. */
export function launchPairs(name: string, contenders: Contender[], needs: Needs, method: Method): NextPair {
  let isParallel: boolean | undefined;
  async function settleCores(warm: Track[]): Promise<boolean> {
    if (warm.some(({ warmUp }) => warmUp.some(({ hasChildren }) => hasChildren))) await refuseSharedServer(contenders);
    isParallel ??= needs.needsSeveralCores || warm.some((track) => !track.isRestless && runsInParallel(track.warmUp));
    if (!isParallel) await method.cores.narrow();
    return isParallel && method.cores.count > 1;
  }
  const log = (line: string): void => contenders[0]?.launcher.log(`${name}: ${line}`);

  return (pairs) => {
    const isFirst = pairs.length === 0;
    if (needs.hasOwnEngine) return tryAgain(() => measureEnginePair(contenders, name, isFirst), log);
    const pace = withinBudget(nextPace(pairs, method.warmUp, method.rule), method.budgetSeconds);
    return tryAgain(() => measurePair(contenders, { name, pace, isFirst, settleCores }), log);
  };
}

/** Of two servers that want one address, the second ends, often in silence. Both sides would then measure the first. */
async function refuseSharedServer(contenders: Contender[]): Promise<void> {
  const serving = await Promise.all(contenders.map(({ launcher }) => launcher.box.servesOutside()));
  const without = serving.includes(true) && contenders[serving.indexOf(false)];
  if (!without) return;
  const message =
    "Only the other side's server is running, and plain processes share the machine's ports and sockets. Let the system choose the port, or use containers.";
  throw new SideError(without.role, new StepError(message));
}
