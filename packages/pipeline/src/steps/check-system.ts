import type { Plan } from '@perfbot/config';
import { StepError } from '@perfbot/contracts';
import { LANGUAGES } from '@perfbot/harnesses';
import type { SystemName } from '@perfbot/sandbox';

/** Refuses a harness that can't work on the system of the job's sandboxes, before anything is fetched. */
export function checkSystem({ harness }: Pick<Plan, 'harness'>, system: SystemName): void {
  if (harness.systems.includes(system)) return;
  const { name } = LANGUAGES.find((language) => language.harness === harness) ?? {};
  throw new StepError(
    `perfbot's harness for ${name} doesn't run on ${system}, only on ${harness.systems.join(' and ')}. Use such a target, or give a suite the command that runs the benchmarks, with \`run\` and \`format\`.`,
  );
}
