// Work that runs the repository's code has a process of its own. What it has answered counts even if it then dies.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

interface Options {
  env: Record<string, string>;
  flags?: string[];
  timeout?: number;
}

export function ask<Question, Answer>(script: URL, input: Question, { env, flags = [], timeout }: Options): Answer[] {
  const { output } = spawnSync(process.execPath, [...flags, fileURLToPath(script)], {
    input: JSON.stringify(input),
    env: { ...process.env, ...env },
    stdio: ['pipe', 'inherit', 'inherit', 'pipe'],
    maxBuffer: Infinity,
    timeout,
    killSignal: 'SIGKILL',
  });
  const lines = String(output?.[3] ?? '').split('\n');
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}
