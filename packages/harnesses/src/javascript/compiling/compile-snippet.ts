import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { compileFailure } from '../../common/compile-failure.js';
import { checkRuntimeKind } from '../../common/own-runtime.js';
import type { Task } from '../../task.js';
import type { Compiled } from '../builder/compile.js';
import { nodeOf, runnerFlags, script } from '../script.js';

export const RUNTIMES = ['node'];

function writeSnippet(sandbox: StepSandbox, { request: { snippet } }: Task): Promise<string> {
  if (!snippet) throw new StepError('There is no snippet to run.');
  return sandbox.write(snippet.language === 'typescript' ? 'snippet.ts' : 'snippet.js', snippet.code);
}

export async function checkSyntax(sandbox: StepSandbox, task: Task): Promise<void> {
  checkRuntimeKind(task.config, 'JavaScript', RUNTIMES);
  const errors = await sandbox.run(script(sandbox, 'builder/check.js', await writeSnippet(sandbox, task)));
  if (errors !== '') throw new StepError("The snippet doesn't compile.", errors);
}

export async function compileSnippet(sandbox: StepSandbox, task: Task): Promise<Program> {
  const onNode = await nodeOf(sandbox, task);
  const source = await writeSnippet(sandbox, task);
  const compiled: Compiled = JSON.parse(await sandbox.run(onNode('builder/compile.js', source)));
  if ('errors' in compiled) {
    const code = compiled.isMissingApi ? 'missing-api' : undefined;
    throw new StepError(compileFailure(compiled.place), String(compiled.errors), 'error', code);
  }
  return onNode('runner/main.js', String(compiled.file), ...runnerFlags(task));
}
