import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from './environment.js';

/** The server's data folder. */
export function dataDirOf(env: Environment): string {
  return resolve(env.PERFBOT_DATA_DIR || join(env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'perfbot'));
}
