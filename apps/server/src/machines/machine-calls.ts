import { traitsOf } from '@perfbot/command';
import type { Joining, Welcome } from '@perfbot/contracts/machine';
import {
  type Assignment,
  type Heartbeat,
  type HeartbeatAnswer,
  type Registration,
  serves,
} from '@perfbot/contracts/worker';
import { ProviderError } from '@perfbot/providers';
import type { Context } from '../context.js';
import { isSameSecret } from '../http/same-secret.js';
import { BUSY_HEARTBEAT_MS, claimJob, findHeldJob } from '../jobs/worker-calls.js';
import type { Machine } from '../store/index.js';
import { jobOf, loseMachine, retireMachine } from './lifecycle.js';

/** Null unless its job is still to be done, and by this machine. */
export function findMachine(context: Context, credential: string): Machine | null {
  const machine = context.store.machines.findByCredential(credential);
  return machine && jobOf(context, machine) ? machine : null;
}

/** Binds the credential to the machine, in exchange for its proof. Null where it is refused. */
export async function joinMachine(context: Context, { name, proof, credential }: Joining): Promise<Welcome | null> {
  const { store, providers, log } = context;
  const wanted = store.machines.find(name);
  if (wanted?.token) {
    const provider = await providers.of(wanted.target);
    if (!provider.verify && !isSameSecret(proof, wanted.token)) return null;
    try {
      store.machines.join(name, credential, (await provider.verify?.(name, proof)) ?? null);
    } catch (error) {
      if (!(error instanceof ProviderError) || error.reason !== 'refused') throw error;
      log.warn({ machine: name }, `A machine may not join. ${error.message}`);
    }
  }
  const machine = findMachine(context, credential);
  const env = machine?.name === name ? providers.envOf(machine.target) : null;
  return machine && env && { jobId: machine.jobId, secondsLeft: (machine.deadline - Date.now()) / 1000, env };
}

/** False where it is not the machine that the job asked for. The operator vouches for its cloud, and for their own tags. */
export function registerMachine(context: Context, machine: Machine, { tagSets, hasContainers }: Registration): boolean {
  if (machine.isRegistered) return true;
  const isDetected = (tag: string): boolean => Object.keys(traitsOf(tag)).some((trait) => trait !== 'cloud');
  const suits = serves(tagSets, context.store.jobs.get(machine.jobId).target.filter(isDetected));
  const vouched = machine.target.tags.filter((tag) => !isDetected(tag));
  const whole = tagSets.map((tags) => [...new Set([...tags, ...vouched])]);
  if (suits) context.store.machines.register(machine.name, whole, hasContainers);
  else retireMachine(context, machine, { reason: 'mismatch', detail: tagSets[0]?.filter(isDetected).join('_') });
  return suits;
}

/** No queue carries its offer, since there is only the one job that it can claim. */
export function claimOwnJob(context: Context, machine: Machine, jobId: number): Assignment | null {
  const { store } = context;
  if (jobId !== machine.jobId || !machine.isRegistered) return null;
  return store.transaction(() => {
    store.jobs.offer(jobId, machine.name, Date.now());
    store.machines.markRunning(machine.name);
    return claimJob(context, machine.name, jobId);
  });
}

export function hearMachine(context: Context, { name }: Machine, { job: lease }: Heartbeat): HeartbeatAnswer {
  const { store } = context;
  const job = lease && findHeldJob(context, name, lease);
  if (job) store.unsyncedTransaction(() => store.jobs.hear(job.id, lease.progress, Date.now()));
  return { stop: lease !== null && !job, nextInMs: BUSY_HEARTBEAT_MS };
}

export function releaseMachine(context: Context, machine: Machine, fault: string | null): void {
  if (fault === null || machine.state === 'running') loseMachine(context, machine, 'stopped');
  else retireMachine(context, machine, { reason: 'fault', detail: fault });
}
