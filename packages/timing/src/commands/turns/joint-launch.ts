import { type Role, StepError } from '@perfbot/contracts';
import type { Conductor } from '../command-launcher.js';
import type { CommandRunner } from '../command-runner.js';
import type { LaunchResult } from '../samples.js';
import type { Claim, Watch } from '../timer.js';
import type { CommandVariant } from '../variants.js';
import { Baton } from './baton.js';
import { Claims } from './claims.js';
import { type Clock, timeInTurns } from './clock.js';
import { Readings } from './readings.js';
import type { Watched } from './watched.js';

const TURN_MS = 40;
const NEVER_MS = 1e9;

export const LEAVES_PROCESSES = 'it leaves a process running';

/** The sides can't take turns after all. Its message is a clause that can follow "since". */
export class Objection extends Error {}

export interface JointOptions {
  /** By stage. One with none runs without a stop, while the other side is between two steps. */
  clocks: Map<number, Clock>;
  cores: number;
  parallelCores: number;
  /** Holds a side back before it would use a file or a port that the other has used. */
  followsClaims: boolean;
}

export interface SideLaunch {
  result: LaunchResult;
  printed: string;
  stages: Map<number, Watched>;
}

/**
 * Launches both sides at once, in turns. Rejects with an `Objection`, but only once both have run to their end, since one
 * that was killed might leave a lock behind.
 */
export async function launchJointly(
  variant: CommandVariant,
  order: CommandRunner[],
  { clocks, cores, parallelCores, followsClaims }: JointOptions,
): Promise<Map<CommandRunner, SideLaunch>> {
  const [baton, claims] = [new Baton(), new Claims()];
  const launches = new Map<CommandRunner, SideLaunch>();
  let objection: string | null = null;

  async function launch(runner: CommandRunner): Promise<void> {
    const { role, sandbox } = runner.built;
    const stages = new Map<number, Watched>();
    const conduct: Conductor = async (stage, time) => {
      const clock = clocks.get(stage);
      const readings = new Readings(cores);
      const onClaim = async (claim: Claim): Promise<void> => {
        const clash = objection ? null : claims.add(role, claim);
        if (!clash) return;
        objection = clash;
        baton.leaveTo(role === 'base' ? 'head' : 'base');
        await baton.pass(role, stage);
      };
      const watch: Watch = {
        everyMs: clock ? TURN_MS : NEVER_MS,
        stops: true,
        keepsToOneCore: clock?.isSerial,
        onReading: (reading) => {
          readings.add(reading);
          return baton.pass(role, stage);
        },
        claims: followsClaims ? { own: [sandbox.folders.work, sandbox.folders.scratch], onClaim } : undefined,
      };
      await baton.pass(role, stage);
      const watched = { ...(await time(clock || followsClaims ? watch : undefined)), readings };
      if (runner.timer.hasLeftovers) objection ??= LEAVES_PROCESSES;
      stages.set(stage, watched);
      return clock ? { ...watched, time: timeInTurns(watched, clock), tookTurns: true } : watched;
    };
    let printed = '';
    const onOutput = (text: string): void => {
      printed = text;
    };
    const result = await runner.launch(variant, { isKept: true, parallelCores, conduct, onOutput });
    launches.set(runner, { result, printed, stages });
  }

  const byRole = Object.fromEntries(order.map((runner) => [runner.built.role, runner])) as Record<Role, CommandRunner>;
  const ends = await baton.run(Object.keys(byRole) as Role[], (role) => launch(byRole[role]));
  for (const runner of order) await runner.preparation.endTurn();
  for (const end of ends) {
    if (end.status === 'fulfilled') continue;
    if (!(end.reason instanceof StepError)) throw end.reason;
    // The stops may be to blame, so only a launch by itself can fail a row.
    objection ??= `a launch failed in turns (${end.reason.message.replace(/\.$/, '')})`;
  }
  if (objection) throw new Objection(objection);
  return launches;
}
