import { access, constants, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Files, hasFailed, passesGate, type Report } from '@perfbot/contracts';
import { snippetFileOf } from '@perfbot/harnesses';
import { createPipeline, imageOf, type Job, MachineFault, type PipelineSettings } from '@perfbot/pipeline';
import { artifactFiles, renderTerminal, writeZip } from '@perfbot/report';
import { InputError } from '../input-error.js';
import { findRepository, hasEditsOn } from '../local-repository.js';
import { chooseLocalSandbox } from '../local-sandbox.js';
import type { Environment } from '../settings/environment.js';
import { findEngine, readPipelineSettings } from '../settings/pipeline-settings.js';
import { stopSignal } from '../stop-signal.js';
import { type FinishedJob, joinBases, joinSuites } from './join-jobs.js';
import { progressLine } from './progress-line.js';
import { type Requests, type RunOptions, readRequests, readSides } from './read-request.js';
import { withOwner } from './with-owner.js';

export async function runLocally(options: RunOptions, harnessArguments: string[], env: Environment): Promise<void> {
  const settings = readPipelineSettings(env);
  const repository = await findRepository(options.repo);
  const { jobs: sidesOfJobs, heading } = await readSides(repository, options);
  const byBase = await Promise.all(
    sidesOfJobs.map((sides) => readRequests(repository, options, sides, harnessArguments)),
  );
  if (options.out !== undefined) await checkWritable(options.out);
  (options.json ? console.error : console.log)(heading);
  for (const { commit, label } of sidesOfJobs.flatMap((sides) => sides.slice(-1))) {
    if (await hasEditsOn(repository, commit)) console.error(`Uncommitted changes are not part of ${label}.`);
  }

  const signal = stopSignal();
  const jobsInReport = byBase.flatMap(({ requests }) => requests).length;
  async function runEach({ requests, mistakes }: Requests): Promise<FinishedJob> {
    const jobs: FinishedJob[] = [];
    for (const request of requests) {
      if (request.suite) console.error(`Suite ${request.suite.name}`);
      const sandbox = await sandboxFor(options.sandbox, imageOf(request, settings.images), env, signal);
      jobs.push(
        await withOwner(settings.dataDir, (owner) =>
          runJob({ ...settings, sandbox, owner }, repository, { request, signal, jobsInReport }),
        ),
      );
    }
    return joinSuites(jobs, mistakes);
  }
  const finished: FinishedJob[] = [];
  try {
    for (const requests of byBase) finished.push(await runEach(requests));
  } catch (error) {
    if (signal.aborted) return;
    throw error instanceof MachineFault ? new InputError(error.message) : error;
  }

  const { report, files } = joinBases(finished);
  console.log(options.json ? JSON.stringify(report, null, 2) : `\n${table(report, env)}`);
  if (options.out !== undefined) await writeFiles(options.out, files());
  else if (report.comparisons.some(({ profiles }) => profiles?.some(({ profiler }) => profiler)))
    console.error('The flame graphs were not kept. Add --out DIR for them.');
  if (options.failOn ? !passesGate(report) : hasFailed(report)) process.exitCode = 1;
}

async function runJob(
  settings: PipelineSettings,
  repository: string,
  job: Pick<Job, 'request' | 'signal' | 'jobsInReport'>,
): Promise<FinishedJob> {
  let log = '';
  const pipeline = await createPipeline(settings);
  const outcome = await pipeline.run({
    source: { id: repository, url: repository },
    ...job,
    onProgress: (progress) => console.error(progressLine(progress)),
    onLog: (text) => {
      log += text;
    },
  });
  // A worker trims the cache between its jobs. Here nothing else would.
  await pipeline.recover();
  const input = { outcome, request: job.request, snippetFile: snippetFileOf(job.request), log, cloneUrl: null };
  return { report: outcome.report, files: () => artifactFiles(input) };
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
