// Runs a build's programs.

import { existsSync, readFileSync } from 'node:fs';
import { sendText } from '../runner/system/channel.js';
import { delimiter, join, nativePath, resolve } from '../runner/system/paths.js';
import { MANAGER_BIN, MANAGER_VARIABLES, PNPM_ONLY_VARIABLES } from './manager-pin.js';
import { spawnProgram, statusOfSignal } from './system/programs.js';

const home = resolve(process.execPath, '../..');
export const managerBin = resolve(MANAGER_BIN);

export const env: NodeJS.ProcessEnv = {
  ...process.env,
  ...MANAGER_VARIABLES,
  PATH: [nativePath(managerBin), process.env.PATH].join(delimiter),
  CI: 'true',
  HUSKY: '0',
  NO_COLOR: '1',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_foreground_scripts: 'true',
  // A script that the repository doesn't allow is no failure.
  pnpm_config_strict_dep_builds: 'false',
  // node-gyp would download the headers that most installations of Node have.
  ...(existsSync(join(home, 'include/node/node.h')) && { npm_config_nodedir: home }),
  // Plug'n'Play would need Yarn's loader in every launch.
  YARN_NODE_LINKER: 'node-modules',
  YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
  YARN_ENABLE_TELEMETRY: 'false',
};

/** Made for each call, since the build's steps add to `env`. */
const envOf = (program: string): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => program !== 'npm' || !(name in PNPM_ONLY_VARIABLES)));

/** One that is killed ends the build: another way to install could give other packages. */
export function runProgram(program: string, args: string[], dir = '.'): boolean {
  console.log(`$ ${dir === '.' ? '' : `cd ${dir} && `}${[program, ...args].join(' ')}`);
  const ran = spawnProgram(program, args, { cwd: dir, env: envOf(program), stdio: 'inherit' });
  if (ran.error) console.log(`error: ${ran.error.message}`);
  const killed = statusOfSignal(ran);
  if (killed) process.exit(killed);
  return ran.status === 0;
}

export function outputOf(program: string, args: string[]): string | null {
  // Away from the repository, whose package.json would make the manager fetch another version of itself.
  const { status, stdout } = spawnProgram(program, args, { cwd: '/', env, encoding: 'utf8' });
  return status === 0 ? String(stdout).trim() : null;
}

/** Runs a step on the JSON file that the argument names, and answers with its result. Null is a failure that has been told. */
export async function answer<Input>(step: (input: Input) => unknown): Promise<void> {
  try {
    const result = await step(JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')));
    if (result === null) process.exitCode = 1;
    else sendText(JSON.stringify(result));
  } catch (error) {
    console.log(`error: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
