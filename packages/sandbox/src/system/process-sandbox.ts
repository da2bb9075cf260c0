import type { Folders, Sandbox } from '../sandbox.js';
import { PosixSandbox } from './posix/process-sandbox.js';
import { IS_WINDOWS } from './system.js';

export async function openProcessSandbox(folders: Folders, env: Record<string, string>): Promise<Sandbox> {
  if (!IS_WINDOWS) return new PosixSandbox(folders, { ...env, TMPDIR: folders.scratch });
  return (await import('./windows/process-sandbox.js')).openWindowsSandbox(folders, env);
}
