import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';

export const RUNNER = 'Perfbot.Runner';

/** The runner has found a mistake in the benchmarks or their options. */
export class Refusal extends StepError {}

/** Where the built runner lies while the snippet is checked and compiled. */
export const runnerFolder = ({ folders }: StepSandbox, framework: string): string =>
  `${folders.scratch}/runner-build/${framework}`;

/** Runs one of the runner's commands that answer with JSON. They may call the benchmarks' own code. */
export async function askRunner<Value>(
  sandbox: StepSandbox,
  program: Program,
  schema: z.ZodType<Value>,
): Promise<Value> {
  const text = await sandbox.call('Loading the benchmarks', program);
  if (text === '') throw new StepError('The process exited while the benchmarks were being loaded.');
  const reply = z
    .union([
      z.object({ value: schema }),
      z.object({ message: z.string(), excerpt: z.string(), isRefusal: z.boolean() }),
    ])
    .parse(JSON.parse(text));
  if ('value' in reply) return reply.value;
  const Failure = reply.isRefusal ? Refusal : StepError;
  throw new Failure(reply.message, reply.excerpt.split('\n').slice(0, 100).join('\n').slice(0, 10_000));
}
