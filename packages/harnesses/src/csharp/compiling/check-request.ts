import type { StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';
import { checkRuntimeKind } from '../../common/own-runtime.js';
import type { Task } from '../../task.js';
import { findSdk } from '../sdk.js';
import { defineSymbols, SNIPPET_FILE, snippetError } from './compile-snippet.js';
import { csc } from './csc.js';
import { askRunner, RUNNER, runnerFolder } from './runner.js';

export const RUNTIMES = ['corerun', 'dotnet'];

/** Finds the mistakes that need no build to be found: in the options, and in the snippet's syntax. */
export async function checkRequest(sandbox: StepSandbox, task: Task): Promise<void> {
  const { snippet, harnessArguments } = task.request;
  checkRuntimeKind(task.config, 'C#', RUNTIMES);
  const sdk = await findSdk(sandbox, task);
  const [framework] = sdk.frameworks;
  if (harnessArguments.length > 0) {
    const command = ['dotnet', `${runnerFolder(sandbox, framework)}/${RUNNER}.dll`, 'check', ...harnessArguments];
    await askRunner(sandbox, { command, env: {} }, z.boolean());
  }
  if (!snippet) return;

  // The compiler stops after parsing when any file has a syntax error, so it never misses the references.
  const files = [await sandbox.write(SNIPPET_FILE, snippet.code), await sandbox.write('stop.cs', '#error stop\n')];
  const errors = await csc(sandbox, sdk, [defineSymbols(framework), ...files.map((path) => `"${path}"`)]);
  const own = errors.filter(({ file }) => file === SNIPPET_FILE);
  if (own.length > 0) throw snippetError(own, snippet.code);
}
