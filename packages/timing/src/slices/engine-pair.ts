import type { Role } from '@perfbot/contracts';
import type { AnswerOf } from '@perfbot/contracts/launch';
import { shuffled } from '../shuffled.js';
import { Launch } from './launch.js';
import { type LaunchSamples, type Pair, SideError, type SideLauncher } from './pair.js';
import type { Slice } from './slice.js';

type EngineResult = NonNullable<AnswerOf<'stepped'>['result']>;

interface Side {
  role: Role;
  launch: Launch;
}

/**
 * Pairs whole launches of a harness's own engine, which decides what to run and for how long. The sides take turns
 * at its iterations, so that they meet the same machine. Rejects with a `SideError`.
 */
export async function measureEnginePair(launchers: SideLauncher[], name: string, isFirst: boolean): Promise<Pair> {
  const sides = launchers.map((launcher) => ({ role: launcher.role, launch: new Launch(launcher, isFirst) }));
  const finished = new Map<Role, LaunchSamples>();
  try {
    await inTurn(sides, async ({ launch }) => {
      await launch.start();
      await launch.select(name);
    });
    while (finished.size < sides.length) {
      await inTurn(sides, async ({ role, launch }) => {
        const result = finished.has(role) ? null : (await launch.step()).result;
        if (result) finished.set(role, samplesOf(role, result, (await launch.finish(isFirst)).warnings));
      });
    }
  } finally {
    await Promise.all(sides.map(({ launch }) => launch.dispose()));
  }
  return sides.flatMap(({ role }) => finished.get(role) ?? []);
}

async function inTurn(sides: Side[], work: (side: Side) => Promise<void>): Promise<void> {
  for (const side of shuffled(sides)) {
    await work(side).catch((error) => {
      throw new SideError(side.role, error);
    });
  }
}

function samplesOf(
  role: Role,
  { iterations, operationsPerCall, counts }: EngineResult,
  warnings: string[],
): LaunchSamples {
  const slice = (operations: number, wallNs: number): Slice => ({
    operations,
    operationsPerCall,
    wallNs,
    costNs: wallNs,
    compiling: false,
    asideNs: 0,
    hasChildren: false,
  });
  // The engine counts in a run of its own, and has taken its overhead out already.
  const measured = iterations.map(({ operations, wallNs }, index) => ({
    ...slice(operations, wallNs),
    counts: index === 0 ? counts : undefined,
  }));
  return { role, warmUp: [], measured, empty: [slice(1, 0)], wasStillWarming: false, warnings };
}
