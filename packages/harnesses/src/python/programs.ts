import { createHash } from 'node:crypto';
import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';
import { quoted, readText, shell } from '../common/shell.js';
import type { BenchmarkFile } from '../harness.js';
import type { Task } from '../task.js';
import { BUILD_NOTE, HOME } from './building/places.js';

export const SNIPPET = `${HOME}/test_snippet.py`;
const OUTPUT = `${HOME}/results.json`;

/** The order of a dictionary's slots can double a time, so the sides of a pair get the same. */
const SEEDED = ['sh', '-c', '[ -n "$PYTHONHASHSEED" ] || export PYTHONHASHSEED="$PERFBOT_SEED"; exec "$@"', 'python'];

const noteSchema = z.object({ environment: z.string(), harnesses: z.array(z.string()) });

/** Starts one of the runner's scripts in the environment that the build has made. */
async function starter(sandbox: StepSandbox): Promise<(script: string, ...args: string[]) => Program> {
  const { work, tools } = sandbox.folders;
  const text = await readText(sandbox, BUILD_NOTE);
  const note = noteSchema.safeParse(text.startsWith('{') ? JSON.parse(text) : null).data;
  if (!note) throw new StepError(`The build has damaged ${BUILD_NOTE}.`);
  return (script, ...args) => ({
    command: [...SEEDED, `${work}/${note.environment}/bin/python`, `${tools}/python/runner/${script}`, ...args],
    env: { PERFBOT_PYTEST_PLUGINS: note.harnesses.join(' ') },
  });
}

function planOf({ folders }: StepSandbox, path: string): string {
  return `${folders.scratch}/plan-${createHash('sha256').update(path).digest('hex').slice(0, 16)}.json`;
}

export async function snippetProgram(sandbox: StepSandbox, { request: { snippet } }: Task): Promise<Program> {
  if (!snippet) throw new StepError('There is no snippet to run.');
  await shell(sandbox, 'cp "$1" "$2"', await sandbox.write('snippet.py', snippet.code), SNIPPET);
  return (await starter(sandbox))('main.py', SNIPPET, planOf(sandbox, SNIPPET));
}

export async function filePrograms(sandbox: StepSandbox, _: Task, paths: string[]): Promise<BenchmarkFile[]> {
  const start = await starter(sandbox);
  return paths.map((path) => ({
    path,
    program: start('main.py', path, planOf(sandbox, path)),
    ownHarness: {
      name: 'pytest-benchmark',
      lister: start('whole_launch.py', path),
      run: (names, isAll) =>
        start('whole_launch.py', path, OUTPUT, ...(isAll ? [] : names))
          .command.map(quoted)
          .join(' '),
      output: OUTPUT,
      format: 'pytest-benchmark',
      neededBecause: null,
    },
  }));
}
