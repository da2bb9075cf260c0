import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Program, Workbench } from '@perfbot/harness';
import type { Box } from '@perfbot/sandbox';
import { exitError, timeError } from './endings.js';
import { Output } from './output.js';

const LOGGED_BYTES = 8 * 1024 ** 2;
const MAX_ANSWER_BYTES = 32 * 1024 ** 2;

export interface WorkbenchOptions {
  box: Box;
  /** The scratch folder's path on this machine. */
  scratch: string;
  /** Starts the sentence that explains a failure, such as `The build`. */
  subject: string;
  /** For all of its programs together. */
  seconds: number;
  callSeconds: number;
  memoryBytes: number;
  env: Record<string, string>;
  log: (line: string) => void;
}

export function createWorkbench(options: WorkbenchOptions): Workbench {
  const { box, scratch, callSeconds, memoryBytes, env, log } = options;
  const endOfStep = performance.now() + options.seconds * 1000;

  async function run(program: Program, subject: string, seconds: number, deadline: number): Promise<string> {
    const output = new Output(log, LOGGED_BYTES);
    const answer: Buffer[] = [];
    let answerBytes = 0;
    const child = await box.spawn(program.command, {
      env: { ...env, ...program.env },
      onOutput: (bytes) => output.add(bytes),
      onChannel: (bytes) => {
        answerBytes += bytes.length;
        if (answerBytes <= MAX_ANSWER_BYTES) answer.push(bytes);
      },
    });
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      child.kill().catch((error) => log(`Could not stop it: ${error.message}`));
    }, deadline - performance.now());
    const exit = await child.exited.finally(() => clearTimeout(timer));
    output.flush();
    if (!isLate && exit.status === 0) return Buffer.concat(answer).toString();
    const tail = output.tail.replaceAll(`file://${box.folders.work}/`, '').replaceAll(`${box.folders.work}/`, '');
    throw isLate ? timeError(subject, seconds, tail) : exitError(subject, exit, tail, memoryBytes);
  }

  return {
    folders: box.folders,

    async write(name, text) {
      // Exclusive, so that a link left by the repository's code is never followed.
      await writeFile(join(scratch, name), text, { flag: 'wx', mode: 0o644 });
      return `${box.folders.scratch}/${name}`;
    },

    run: (program) => run(program, options.subject, options.seconds, endOfStep),
    call: (subject, program) => run(program, subject, callSeconds, performance.now() + callSeconds * 1000),
  };
}
