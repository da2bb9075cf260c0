import { checkRuntimeKind, type Task, type Workbench } from '@perfbot/harness';
import { z } from 'zod';
import { findSdk } from '../sdk.js';
import { defineSymbols, SNIPPET_FILE, snippetError } from './compile-snippet.js';
import { csc } from './csc.js';
import { askRunner, kitFolder, RUNNER } from './runner.js';

/** Finds the mistakes that need no build to be found: in the options, and in the snippet's syntax. */
export async function checkRequest(workbench: Workbench, task: Task): Promise<void> {
  const { snippet, harnessArguments } = task.request;
  checkRuntimeKind(task.config, 'C#', ['corerun', 'dotnet']);
  const sdk = await findSdk(workbench, task);
  const [framework] = sdk.frameworks;
  if (harnessArguments.length > 0) {
    const command = ['dotnet', `${kitFolder(workbench, framework)}/${RUNNER}.dll`, 'check', ...harnessArguments];
    await askRunner(workbench, { command, env: {} }, z.boolean());
  }
  if (!snippet) return;

  // The compiler stops after parsing when any file has a syntax error, so it never misses the references.
  const files = [await workbench.write(SNIPPET_FILE, snippet.code), await workbench.write('stop.cs', '#error stop\n')];
  const errors = await csc(workbench, sdk, [defineSymbols(framework), ...files.map((path) => `"${path}"`)]);
  const own = errors.filter(({ file }) => file === SNIPPET_FILE);
  if (own.length > 0) throw snippetError(own, snippet.code);
}
