import { counted } from '@perfbot/bot';
import { codeBlock, formatDuration, inlineCode } from '@perfbot/report';
import type { MachinePlan } from '../machines/plan-machines.js';
import type { MachineFailure } from '../store/index.js';

const FAILURES: Record<MachineFailure['reason'], string> = {
  capacity: 'the provider had no capacity',
  quota: "the operator's quota with the provider was used up",
  refused: 'the provider refused',
  unavailable: "the provider didn't answer",
  failed: 'the provider failed',
  late: "the machine didn't boot in time",
  stopped: 'the machine stopped while it booted',
  reclaimed: 'the machine was taken back',
  mismatch: 'the machine was not the kind that was asked for',
  fault: "the machine's worker couldn't start",
};

const LIMITS = {
  machines: 'Waiting for a machine: the limit on machines at once is reached',
  hours: 'Waiting for a machine: the limit on hours a day is reached',
};

/** Plain text, for a queued job. It holds nothing that a provider or a machine has said. */
export function describePlan(plan: MachinePlan): string {
  const last = plan.failures.at(-1);
  if (plan.kind === 'limited') return LIMITS[plan.limit];
  if (plan.kind !== 'booting' && plan.kind !== 'start')
    return `Waiting for a machine: ${last && FAILURES[last.reason]}`;
  return last ? `Booting a machine (before, ${FAILURES[last.reason]})` : 'Booting a machine';
}

/** Markdown, for a job that has waited in vain. */
export function noMachineCame(plan: MachinePlan, awaySeconds: number): string {
  const { failures } = plan;
  const last = failures.at(-1);
  if (plan.kind === 'limited' || !last) {
    const cause =
      plan.kind === 'limited' && plan.limit === 'hours'
        ? "the operator's limit on machines' hours in a day is reached"
        : "as many machines are up as the operator allows, and they can't be removed";
    return `No machine could be started for ${formatDuration(awaySeconds)}: ${cause}.`;
  }
  const opening =
    failures.length === 1
      ? 'No machine came up:'
      : `No machine came up in ${counted(failures.length, 'attempt')}. The last time,`;
  const sentence = `${opening} ${FAILURES[last.reason]}`;
  if (last.reason === 'fault') return `${sentence}:\n\n${codeBlock(last.detail ?? '')}`;
  if (last.reason === 'mismatch') return `${sentence}, but ${inlineCode(last.detail || 'unknown')}.`;
  const isSettings = last.reason === 'refused' || last.reason === 'failed';
  return `${sentence}${last.detail ? ` (${inlineCode(last.detail)})` : ''}.${isSettings ? " The reason is in the operator's log." : ''}`;
}

export function outlivedMachine(lifetimeSeconds: number): string {
  return `The job was not done when its machine reached the end of its life, which is ${formatDuration(lifetimeSeconds)} here.`;
}

export const LASTING_TOKEN =
  "This machine has no containers, so the job's code could read the token for fetching, which opens more than this " +
  'job. Use a target with containers.';
