// Runs a build's programs.
import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { delimiter, resolve } from 'node:path';
import { MANAGER_BIN } from './manager-pin.js';

export const env: NodeJS.ProcessEnv = {
  ...process.env,
  PATH: [resolve(MANAGER_BIN), process.env.PATH].join(delimiter),
  CI: 'true',
  HUSKY: '0',
  NO_COLOR: '1',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  // The build is copied elsewhere, so it must share no file with a store.
  npm_config_package_import_method: 'copy',
  // The manager has been chosen, and must not fetch or demand another.
  npm_config_manage_package_manager_versions: 'false',
  npm_config_package_manager_strict: 'false',
  // Plug'n'Play would need Yarn's loader in every launch.
  YARN_NODE_LINKER: 'node-modules',
  YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
  YARN_ENABLE_TELEMETRY: 'false',
};

/** One that is killed ends the build: another way to install could give other packages. */
export function runProgram(program: string, args: string[], dir = '.'): boolean {
  console.log(`$ ${dir === '.' ? '' : `cd ${dir} && `}${[program, ...args].join(' ')}`);
  const { status, signal, error } = spawnSync(program, args, { cwd: dir, env, stdio: 'inherit' });
  if (error) console.log(`error: ${error.message}`);
  if (signal) process.exit(128 + constants.signals[signal]);
  if (status !== null && status > 128 && status < 160) process.exit(status);
  return status === 0;
}

export function outputOf(program: string, args: string[]): string | null {
  // Away from the repository, whose package.json would make the manager fetch another version of itself.
  const { status, stdout } = spawnSync(program, args, { cwd: '/', env, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : null;
}

/** Gives the exit status of a step, and its error as one line. */
export function finish(step: () => boolean): void {
  try {
    process.exitCode = step() ? 0 : 1;
  } catch (error) {
    console.log(`error: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
