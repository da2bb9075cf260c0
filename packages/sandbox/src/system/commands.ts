// The commands that differ from one system to the next. On Windows they begin with a verb that its sandbox knows.
import { fileURLToPath } from 'node:url';
import type { Folders, Program, StepSandbox } from '../sandbox.js';
import { variableOf } from './host-environment.js';
import { IS_WINDOWS } from './system.js';
import { VERBS } from './windows/verbs.js';

const SHOW_AND_RUN = `printf '$ %s\\n' "$1"; [ -z "$2" ] || PATH=$PWD/$2:$PATH; exec sh -ec "$1"`;
const CAPTURE = `if command -v "$1" >/dev/null; then "$@" >&4; else (exit 127); fi; status=$?
[ $status -lt 128 ] || exit $status; printf '\\n%s' $status >&4`;

/** A user's line, which is in the language of `sh` on every system. */
export const inShell = (line: string): string[] => (IS_WINDOWS ? [VERBS.line, line] : ['sh', '-ec', line]);

/** As `inShell`, and it shows the line first. `bin` is a folder of the checkout that leads the path, or is empty. */
export const buildLine = (line: string, bin: string): string[] =>
  IS_WINDOWS ? [VERBS.buildLine, line, bin] : ['sh', '-c', SHOW_AND_RUN, 'build', line, bin];

/** Removes files of the checkout. */
export const removing = (paths: string[]): string[] =>
  IS_WINDOWS
    ? [
        process.execPath,
        '-e',
        'for (const path of process.argv.slice(1)) fs.rmSync(path, { force: true })',
        '--',
        ...paths,
      ]
    : ['rm', '-f', '--', ...paths];

/** The program that times commands. `timer.pl` has the protocol. */
export const timerCommand = ({ tools }: Folders): string[] =>
  IS_WINDOWS
    ? [process.execPath, fileURLToPath(new URL('../../dist/system/windows/timer.js', import.meta.url))]
    : ['perl', `${tools}/timer.pl`];

/** What a program prints, with `\n` for its line ends, and its status: 127 where it is missing. Only a crash rejects. */
export async function capture(
  sandbox: Pick<StepSandbox, 'run'>,
  { command, env }: Program,
): Promise<{ output: string; status: number }> {
  const prefix = IS_WINDOWS ? [VERBS.capture] : ['sh', '-c', CAPTURE, 'perfbot'];
  const answer = await sandbox.run({ command: [...prefix, ...command], env });
  const end = answer.lastIndexOf('\n');
  return { output: answer.slice(0, end).replaceAll('\r\n', '\n'), status: Number(answer.slice(end + 1)) };
}

/** A variable as the sandbox's programs get it. Empty where it is unset. */
export async function variableIn(sandbox: StepSandbox, name: string): Promise<string> {
  if (sandbox.hostVariables) return variableOf(sandbox.hostVariables, name) ?? '';
  return sandbox.run({ command: ['sh', '-c', `printf %s "$${name}" >&4`], env: {} });
}
