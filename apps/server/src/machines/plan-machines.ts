import { SYSTEMS } from '@perfbot/command';
import { serves } from '@perfbot/contracts/worker';
import type { MachineSettings, MachineTarget } from '@perfbot/providers';
import { least, rankOf, type WaitingJob } from '../jobs/schedule.js';
import type { FailedMachine, Machine, Turn } from '../store/index.js';

const HOUR_MS = 3_600_000;
const FIRST_PAUSE_MS = 15_000;
const MAX_FAILURES = 3;
/** These cost nothing and pass by themselves, so they are tried for a time, and not a number of times. */
const PASSING: FailedMachine['reason'][] = ['capacity', 'quota', 'unavailable'];

/** What machines on demand can do for a queued job. `failures` are its machines that never began it. */
export type MachinePlan = { failures: FailedMachine[] } & (
  | { kind: 'booting'; machine: Machine }
  | { kind: 'start'; target: MachineTarget }
  | { kind: 'paused' | 'given-up' }
  /** It `isStuck` where no machine is at work whose end would make room. */
  | { kind: 'limited'; limit: 'machines' | 'hours'; isStuck: boolean }
);

export interface Demand {
  job: WaitingJob;
  waitedSeconds: number;
  /** Seconds until a standing worker takes it. Null where none is there. */
  workerIn: number | null;
}

export interface Supply {
  settings: MachineSettings;
  machines: (Machine & { requester: string })[];
  failed: FailedMachine[];
  /** In the last 24 hours. */
  hoursUsed: number;
  turns: Turn[];
  /** For how long a failure that should pass is tried again. */
  patienceSeconds: number;
  now: number;
}

/** Decides which queued jobs get a machine now, and says why the others don't. One that a worker will take has no plan. */
export function planMachines(demands: Demand[], supply: Supply): Map<number, MachinePlan> {
  const { settings, machines } = supply;
  const plans = new Map<number, MachinePlan>();
  const booting = new Map(machines.filter(isBooting).map((machine) => [machine.jobId, machine]));
  const failed = new Map<number, FailedMachine[]>();
  for (const failure of supply.failed) failed.set(failure.jobId, [...(failed.get(failure.jobId) ?? []), failure]);
  const choices = new Map<string, MachineTarget[]>();

  const ready = new Set<Demand & { target: MachineTarget; failures: FailedMachine[] }>();
  for (const demand of demands) {
    const { job, workerIn, waitedSeconds } = demand;
    const [machine, failures, key] = [booting.get(job.id), failed.get(job.id) ?? [], job.target.join(' ')];
    const targets = choices.get(key) ?? targetsFor(job.target, settings);
    choices.set(key, targets);
    const target = targets[failures.length % targets.length];
    // Where any worker will do, nobody has asked for a machine.
    const isLeftToWorkers =
      workerIn !== null &&
      (workerIn === 0 || job.target.length === 0 || waitedSeconds + workerIn <= settings.waitSeconds);
    if (machine) plans.set(job.id, { kind: 'booting', machine, failures });
    else if (target && !isLeftToWorkers) {
      const kind = setbackOf(failures, targets.length, supply);
      if (kind === null) ready.add({ ...demand, target, failures });
      else if (workerIn === null) plans.set(job.id, { kind, failures });
    }
  }

  const { slots, limit } = roomIn(supply);
  const held = new Map<string, number>();
  const hold = (requester: string): unknown => held.set(requester, (held.get(requester) ?? 0) + 1);
  for (const { requester } of machines.filter(({ state }) => state !== 'removing')) hold(requester);
  const lastTurns = new Map(supply.turns.toSorted((a, b) => a.at - b.at).map(({ requester, at }) => [requester, at]));
  for (let slot = 0; slot < slots; slot++) {
    const next = least(ready, ({ job: { requester }, job }) => [
      rankOf(job),
      held.get(requester) ?? 0,
      lastTurns.get(requester) ?? 0,
      job.id,
    ]);
    if (!next) break;
    ready.delete(next);
    hold(next.job.requester);
    plans.set(next.job.id, { kind: 'start', target: next.target, failures: next.failures });
  }
  for (const { job, workerIn, failures } of ready)
    if (workerIn === null) plans.set(job.id, { kind: 'limited', limit, isStuck: held.size === 0, failures });
  return plans;
}

export const isBooting = ({ state }: Machine): boolean => state === 'creating' || state === 'booting';

/** The first that serves it, and those of the same system to fall back on. */
function targetsFor(wanted: string[], settings: MachineSettings): MachineTarget[] {
  const all = settings.targets.map(({ target }) => target).filter(({ tags }) => serves([tags], wanted));
  const system = all[0]?.tags.filter((tag) => SYSTEMS.includes(tag)) ?? [];
  return all.filter(({ tags }) => serves([tags], system));
}

/** Each of the job's targets is tried in turn, with a longer pause after each round. */
function setbackOf(failures: FailedMachine[], choices: number, supply: Supply): 'paused' | 'given-up' | null {
  const last = failures.at(-1);
  if (!last) return null;
  if (failures.filter(isPaidFor).length >= MAX_FAILURES) return 'given-up';
  if (failures.length % choices !== 0) return null;
  const round = failures.slice(-choices);
  if (round.every(({ reason }) => reason === 'refused')) return 'given-up';

  const longestPauseMs = supply.settings.sweepSeconds * 1000;
  if (round.some(isPaidFor)) {
    // A boot has taken long enough to stand for a pause.
    if (last.reason !== 'failed') return null;
  } else if (msSpentAsking(failures, longestPauseMs) >= supply.patienceSeconds * 1000) return 'given-up';
  const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** (failures.length / choices - 1), longestPauseMs);
  return supply.now - last.at < pauseMs ? 'paused' : null;
}

const isPaidFor = ({ reason }: FailedMachine): boolean => !PASSING.includes(reason) && reason !== 'refused';

/** In a gap that is longer than any pause, the job was on a machine or at a limit, or the server was down. */
function msSpentAsking(failures: FailedMachine[], longestPauseMs: number): number {
  return failures.reduce((sum, failure, index) => {
    const { createdAt, at } = failure;
    const gapMs = createdAt - (failures[index - 1]?.at ?? createdAt);
    return sum + Math.min(gapMs, longestPauseMs) + (isPaidFor(failure) ? 0 : at - createdAt);
  }, 0);
}

/** Each machine is counted as if it lived until its deadline, so that no 24 hours ever pass the limit. */
function roomIn({ settings, machines, hoursUsed, now }: Supply): { slots: number; limit: 'machines' | 'hours' } {
  const reserved = machines.reduce((sum, { deadline }) => sum + Math.max(0, deadline - now) / HOUR_MS, 0);
  const msLeft = Math.round((settings.hoursPerDay - hoursUsed - reserved) * HOUR_MS);
  const byHours = Math.floor(msLeft / (settings.lifetimeSeconds * 1000));
  const byCount = settings.maxMachines - machines.length;
  return byHours < byCount ? { slots: byHours, limit: 'hours' } : { slots: byCount, limit: 'machines' };
}
