import { freemem } from 'node:os';
import { JobFailure, StepError } from '@perfbot/contracts';
import { allowedCores, lockCores, moveTo, type PhysicalCore, readTopology, type Sandbox } from '@perfbot/sandbox';
import { type CoreChoice, chooseCores, generatorCores } from './choose-cores.js';

/** Read once, since measuring moves this process off some of the cores. */
let machineTopology: Promise<PhysicalCore[]> | undefined;

export interface MeasuringCores extends Pick<CoreChoice, 'usual' | 'parallel' | 'apart'> {
  /** Where a service's load comes from. */
  generator: number[];
  /** False where the system can't pin them all. */
  pin(sandboxes: Sandbox[], cores: number[]): Promise<boolean>;
  release(): Promise<void>;
}

/** Takes the measuring cores for one job alone, and keeps this process off them. `named` are the operator's. */
export async function takeMeasuringCores(
  named: number[] | null,
  signal: AbortSignal,
  log: (line: string) => void,
): Promise<MeasuringCores> {
  machineTopology ??= allowedCores().then((allowed) => readTopology(allowed));
  const topology = await machineTopology;
  const choice = chooseCores(topology, named, freemem());
  const unlock = await lockCores(choice.locked, signal, () =>
    log('Waiting for another job to leave the measuring cores'),
  );
  const hasMoved = choice.worker.length > 0 && (await moveTo(choice.worker));
  const pinned = new Map<Sandbox, string>();

  async function pinOne(sandbox: Sandbox, cores: number[]): Promise<boolean> {
    if (pinned.get(sandbox) === cores.join()) return true;
    const isPinned =
      cores.length > 0 &&
      (await sandbox.pin(cores).catch((error: Error) => {
        throw new JobFailure('prepare', [], new StepError(`Can't use the cores ${cores.join(',')}.`, error.message));
      }));
    if (isPinned) pinned.set(sandbox, cores.join());
    return isPinned;
  }

  return {
    ...choice,
    generator: generatorCores(choice),
    pin: async (sandboxes, cores) => (await Promise.all(sandboxes.map((one) => pinOne(one, cores)))).every(Boolean),
    async release() {
      if (hasMoved) await moveTo(topology.flatMap(({ threads }) => threads));
      unlock();
    },
  };
}
