import { shuffled } from '../shuffled.js';
import type { SideLaunch } from './side-launch.js';

/**
 * Lets a harness's own engine decide what to run and for how long. The sides take turns at its iterations, so that they
 * meet the same machine. Rejects with a `SideError`.
 */
export async function runOwnEngine(sides: SideLaunch[]): Promise<void> {
  for (let running = sides; running.length > 0; running = sides.filter(({ samples }) => !samples.measured.length)) {
    for (const side of shuffled(running)) {
      const { result } = await side.ask((launch) => launch.step());
      if (!result) continue;
      const { iterations, operationsPerCall, counts } = result;
      // The engine counts in a run of its own, and has taken its overhead out already.
      side.samples.measured = iterations.map((iteration, index) => ({
        ...iteration,
        operationsPerCall,
        costNs: iteration.wallNs,
        counts: index === 0 ? counts : undefined,
      }));
      side.samples.empty = [{ operations: 1, wallNs: 0, costNs: 0 }];
    }
  }
}
