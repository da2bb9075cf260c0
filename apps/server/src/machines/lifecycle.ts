// How a machine's record begins and ends. The provisioner brings the providers in line with the records.
import type { MachineTarget } from '@perfbot/providers';
import type { Context } from '../context.js';
import { turnTaker } from '../jobs/forecaster.js';
import { loseJob } from '../jobs/job-endings.js';
import type { Job, Machine, MachineFailure } from '../store/index.js';
import { newMachineName } from './machine-name.js';
import { isBooting } from './plan-machines.js';

export function addMachine(context: Context, job: Job, target: MachineTarget): void {
  const { store, settings, providers, log } = context;
  const createdAt = Date.now();
  const deadline = createdAt + Math.round((settings.machines?.lifetimeSeconds ?? 0) * 1000);
  const name = newMachineName(providers.installation, deadline);
  store.machines.add({ name, jobId: job.id, target, createdAt, deadline });
  store.workers.noteTurn({ worker: '', requester: turnTaker(job), at: createdAt });
  log.info({ run: job.runId, job: job.id, machine: name, provider: target.provider }, 'A machine is being made');
  context.changed();
}

/** Null once the job has ended, or is no longer this machine's. */
export function jobOf({ store }: Context, machine: Machine): Job | null {
  const job = store.jobs.get(machine.jobId);
  if (isBooting(machine)) return job.state === 'queued' ? job : null;
  return machine.state === 'running' && job.state === 'running' && job.worker === machine.name ? job : null;
}

export function retireMachine(context: Context, machine: Machine, failure: MachineFailure | null): void {
  if (!context.store.machines.retire(machine.name, failure, Date.now())) return;
  const { jobId, name, remoteId } = machine;
  if (failure) context.log.warn({ job: jobId, machine: name, id: remoteId, ...failure }, 'A machine has failed');
  context.changed();
}

/** For a machine that has gone by itself. Its job is tried again. */
export function loseMachine(context: Context, machine: Machine, reason: 'stopped' | 'reclaimed'): void {
  context.store.transaction(() => {
    const job = jobOf(context, machine);
    if (job?.state === 'running') loseJob(context, job, { kind: reason });
    retireMachine(context, machine, job?.state === 'queued' ? { reason } : null);
  });
}
