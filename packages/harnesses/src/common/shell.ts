import type { StepSandbox } from '@perfbot/sandbox';

/** Runs a script with `sh -e`, and resolves with what it printed. Its errors go to the log. */
export function shell(sandbox: StepSandbox, script: string, ...args: string[]): Promise<string> {
  return sandbox.run({ command: ['sh', '-ec', `exec >&4; ${script}`, 'perfbot', ...args], env: {} });
}

/** Empty when there is no such file. */
export function readText(sandbox: StepSandbox, path: string): Promise<string> {
  return shell(sandbox, '[ ! -f "$1" ] || cat "$1"', path);
}

/** For short texts, which fit in an argument. */
export async function writeText(sandbox: StepSandbox, path: string, text: string): Promise<void> {
  await shell(sandbox, 'printf %s "$2" > "$1"', path, text);
}

export const quoted = (word: string): string =>
  /^[\w./:+=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** A path as an argument, which must not look like an option. */
export const argument = (path: string): string => quoted(path.startsWith('-') ? `./${path}` : path);
