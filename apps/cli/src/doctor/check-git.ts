import { spawnSync } from 'node:child_process';
import { bareVariables } from '@perfbot/sandbox';
import type { Environment } from '../settings/environment.js';
import { type Finding, only } from './check.js';

export function checkGit(env: Environment): Finding[] {
  const runs = (...args: string[]): boolean =>
    spawnSync('git', args, { cwd: '/', env: bareVariables(env) }).status === 0;
  if (!runs('version')) return only('failed', 'Install git. Every job fetches its commits with it.');
  if (runs('lfs', 'version')) return [];
  return only('ok', 'There is no git-lfs. Only perfbot run needs it, for LFS files that a local clone lacks.');
}
