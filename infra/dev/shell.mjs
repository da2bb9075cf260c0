// Runs programs for the development scripts, which must work before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** As an import has it, on Windows too. */
export const wayTo = (from, to) => relative(from, to).replaceAll(sep, '/');

/** The program's path, or null. Debian keeps daemons off a plain user's PATH. */
export function findProgram(name) {
  const folders = [...process.env.PATH.split(delimiter), '/usr/sbin'];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path)) ?? null;
}

/** Shows the program's output, and throws when it fails. */
export function run([program, ...args], options = {}) {
  // On Windows npm is a batch file. In one of its scripts, it says where its own code is.
  const [file, ...first] =
    program === 'npm' && process.platform === 'win32' ? [process.execPath, process.env.npm_execpath] : [program];
  const { status, error, stdout } = spawnSync(file, [...first, ...args], { cwd: ROOT, stdio: 'inherit', ...options });
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed: ${error?.message ?? `status ${status}`}`);
  return stdout?.toString().trim();
}

export function capture(command) {
  return run(command, { stdio: ['ignore', 'pipe', 'pipe'] });
}

export function succeeds([program, ...args]) {
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0;
}

/** The command as root, or null where that would need a password and nobody can type one. */
export function asRoot(command) {
  if (process.getuid() === 0) return command;
  const canSudo = findProgram('sudo') && (process.stdin.isTTY || succeeds(['sudo', '-n', 'true']));
  return canSudo ? ['sudo', ...command] : null;
}
