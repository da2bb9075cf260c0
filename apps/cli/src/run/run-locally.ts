import { randomUUID } from 'node:crypto';
import { access, constants, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createPipeline, languageOf, type PipelineSettings } from '@perfbot/measure';
import { artifactFiles, renderTerminal, writeZip } from '@perfbot/report';
import { type Files, hasFailed, type Report, resultsOf } from '@perfbot/results';
import type { Environment } from '../environment.js';
import { InputError } from '../input-error.js';
import { findRepository, hasEditsOn } from '../local-repository.js';
import { chooseLocalSandbox } from '../local-sandbox.js';
import { findEngine, readPipelineSettings } from '../pipeline-settings.js';
import type { RunOptions } from '../run-command.js';
import { stopSignal } from '../stop-signal.js';
import { progressLine } from './progress-line.js';
import { readRequest } from './read-request.js';

export async function runLocally(options: RunOptions, harnessArguments: string[], env: Environment): Promise<void> {
  const settings = readPipelineSettings(env);
  const repository = await findRepository(options.repo);
  const request = await readRequest(repository, options, harnessArguments);
  if (options.out !== undefined) await checkWritable(options.out);
  for (const { commit, label } of request.sides.slice(-1)) {
    if (await hasEditsOn(repository, commit)) console.error(`Uncommitted changes are not part of ${label}.`);
  }

  const signal = stopSignal();
  const sandbox = await sandboxFor(options.sandbox, settings.images[languageOf(request)], env, signal);
  const pipeline = await createPipeline({ ...settings, sandbox, owner: randomUUID() });
  let log = '';
  const outcome = await pipeline
    .run({
      source: { id: repository, url: repository },
      request,
      signal,
      onProgress: (progress) => console.error(progressLine(progress)),
      onLog: (text) => {
        log += text;
      },
    })
    .catch((error) => {
      if (!signal.aborted) throw error;
    });
  if (!outcome) return;

  const { report } = outcome;
  console.log(options.json ? JSON.stringify(report, null, 2) : `\n${table(report, env)}`);
  if (options.out !== undefined)
    await writeFiles(options.out, artifactFiles({ outcome, request, log, cloneUrl: null }));
  if (hasFailed(report) || resultsOf(report).some(({ verdict }) => verdict === options.failOn)) process.exitCode = 1;
}

async function sandboxFor(
  kind: RunOptions['sandbox'],
  image: string,
  env: Environment,
  signal: AbortSignal,
): Promise<PipelineSettings['sandbox']> {
  if (kind === 'process') return { kind };
  if (kind === 'docker') {
    const socket = await findEngine(env);
    if (!socket)
      throw new InputError('No container engine answers. Start one, set DOCKER_HOST, or use --sandbox process.');
    return { kind, socket };
  }
  const { sandbox, reason } = await chooseLocalSandbox(env, image, console.error, signal);
  if (reason) console.error(`Using plain processes, with no isolation. ${reason}`);
  return sandbox;
}

function table(report: Report, env: Environment): string {
  const { isTTY, columns } = process.stdout;
  return renderTerminal(report, {
    color: Boolean(isTTY) && !env.NO_COLOR,
    columns: isTTY && columns ? columns : 120,
  }).trimEnd();
}

/** Checked first, so that a long run is not lost to a typo. */
async function checkWritable(dir: string): Promise<void> {
  try {
    await mkdir(dir, { recursive: true });
    await access(dir, constants.W_OK);
  } catch (error) {
    throw new InputError(`Can't write to the folder ${dir}: ${(error as Error).message}`);
  }
}

async function writeFiles(dir: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), content);
  }
  await writeZip(files, join(dir, 'artifacts.zip'));
  console.error(`Wrote the report, the samples and the log to ${dir}`);
}
