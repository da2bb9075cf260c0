import { StepError } from '@perfbot/contracts';
import type { WarmUp } from '@perfbot/harnesses';
import { tryAgain } from '@perfbot/sandbox';
import { type Method, MustRunAlone } from '../method.js';
import { nextDurations, withinBudget } from './durations.js';
import { onCore } from './on-core.js';
import { runOwnEngine } from './own-engine.js';
import { measurePair } from './pair.js';
import { runsInParallel } from './parallel.js';
import { type Pair, SideError, type SideLaunch, type SideLauncher, together, withLaunches } from './side-launch.js';
import { hasChildren } from './slice.js';
import type { TimedPair } from './take-pairs.js';

export interface Needs {
  /** Whole launches of the harness's own engine take the place of slices. They keep all the cores. */
  hasOwnEngine: boolean;
  needsSeveralCores: boolean;
  warmUp: WarmUp;
}

/** `prepare` may give the sides other programs for this pair. Its time is not the benchmark's. */
export type LaunchPair = (
  pairs: Pair[],
  prepare?: (sides: SideLauncher[]) => Promise<SideLauncher[]>,
) => Promise<TimedPair>;

/** Launches a benchmark's pairs. The first decides the cores for all. They reject with a `SideError`. */
export function launchPairs(name: string, launchers: SideLauncher[], needs: Needs, method: Method): LaunchPair {
  let isParallel: boolean | undefined;
  const log = (line: string): void => launchers[0]?.sandbox.log(`${name}: ${line}`);

  async function launchPair(pairs: Pair[], placed: SideLauncher[], narrow: () => Promise<void>): Promise<Pair> {
    const isFirst = pairs.length === 0;
    async function chooseCores(warm: Pair): Promise<boolean> {
      if (warm.some(({ warmUp }) => hasChildren(warmUp))) await refuseSharedServer(placed);
      isParallel ??=
        needs.needsSeveralCores || warm.some((samples) => !samples.isSpinning && runsInParallel(samples.warmUp));
      if (isParallel && method.spareCores) throw new MustRunAlone();
      if (!isParallel) await narrow();
      return isParallel && method.cores.count > 1;
    }
    async function measure(sides: SideLaunch[]): Promise<Pair> {
      if (needs.hasOwnEngine) await runOwnEngine(sides);
      else {
        const durations = withinBudget(nextDurations(pairs, needs.warmUp, method.rule), method.budgetSeconds);
        await measurePair(sides, durations, chooseCores);
      }
      await together(sides, async (launch, samples) => {
        samples.warnings = (await launch.finish(isFirst)).warnings;
      });
      return sides.map(({ samples }) => samples);
    }
    return tryAgain(() => withLaunches(placed, name, isFirst, measure), log);
  }

  return async (pairs, prepare) => {
    if (method.spareCores && (needs.hasOwnEngine || needs.needsSeveralCores)) throw new MustRunAlone();
    return onCore(launchers, method, isParallel === undefined, async (placed, narrow) => {
      const prepared = (await prepare?.(placed)) ?? placed;
      const started = performance.now();
      return { pair: await launchPair(pairs, prepared, narrow), seconds: (performance.now() - started) / 1000 };
    });
  };
}

/** Of two servers that want one address, the second ends, often in silence. Both sides would then measure the first. */
async function refuseSharedServer(launchers: SideLauncher[]): Promise<void> {
  const serving = await Promise.all(launchers.map(({ sandbox }) => sandbox.servesOutside()));
  const without = serving.includes(true) && launchers[serving.indexOf(false)];
  if (!without) return;
  const message =
    "Only the other side's server is running, and plain processes share the machine's ports and sockets. Let the system choose the port, or use containers.";
  throw new SideError(without.role, new StepError(message));
}
