import type { AnswerOf } from '@perfbot/harness';
import { Launch } from './launch.js';
import { type Contender, type Pair, type Role, SideError, type Track } from './pair.js';
import { shuffled } from './shuffled.js';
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
export async function measureEnginePair(contenders: Contender[], name: string, isFirst: boolean): Promise<Pair> {
  const sides = contenders.map(({ role, launcher }) => ({ role, launch: new Launch(launcher, isFirst) }));
  const tracks = new Map<Role, Track>();
  try {
    await inTurn(sides, async ({ launch }) => {
      await launch.start();
      await launch.select(name);
    });
    while (tracks.size < sides.length) {
      await inTurn(sides, async ({ role, launch }) => {
        const result = tracks.has(role) ? null : (await launch.step()).result;
        if (result) tracks.set(role, trackOf(role, result, (await launch.finish(isFirst)).warnings));
      });
    }
  } finally {
    await Promise.all(sides.map(({ launch }) => launch.dispose()));
  }
  return sides.flatMap(({ role }) => tracks.get(role) ?? []);
}

async function inTurn(sides: Side[], work: (side: Side) => Promise<void>): Promise<void> {
  for (const side of shuffled(sides)) {
    await work(side).catch((error) => {
      throw new SideError(side.role, error);
    });
  }
}

function trackOf(role: Role, { iterations, operationsPerCall, counts }: EngineResult, warnings: string[]): Track {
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
