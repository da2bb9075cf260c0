import { join } from 'node:path';
import { hasFailed, InputError, passesGate } from '@perfbot/contracts';
import { snippetFileOf } from '@perfbot/harnesses';
import {
  chooseLocalSandbox,
  createPipeline,
  findEngine,
  imageOf,
  type Job,
  MachineFault,
  type PipelineSettings,
  readPipelineSettings,
} from '@perfbot/pipeline';
import { artifactFiles, type FinishedJob, joinBases, joinSuites } from '@perfbot/report';
import { IS_WINDOWS } from '@perfbot/sandbox';
import { findRepository } from '../local-repository.js';
import type { Environment } from '../settings/environment.js';
import { stopSignal } from '../stop-signal.js';
import { checkWritable, printNames, printReport, printRows } from './output.js';
import { progressPrinter } from './progress-line.js';
import { type RunOptions, readRequests } from './read-request.js';
import { readSides } from './read-sides.js';
import { withOwner } from './with-owner.js';

export async function runLocally(options: RunOptions, harnessArguments: string[], env: Environment): Promise<void> {
  const settings = readPipelineSettings(env);
  const repository = await findRepository(options.repo);
  const signal = stopSignal();
  await withOwner(settings.dataDir, async (owner) => {
    const { source, jobs, heading, remarks } = await readSides(repository, options, join(owner, 'snapshot'));
    const byBase = await Promise.all(jobs.map((sides) => readRequests(source, options, sides, harnessArguments)));
    if (options.out !== undefined) await checkWritable(options.out);
    if (!options.list) (options.json ? console.error : console.log)(heading);
    for (const remark of remarks) console.error(remark);

    const jobsInReport = byBase.flatMap(({ requests }) => requests).length;
    const job = { source, signal, jobsInReport, onlyLists: options.list };
    const finished: FinishedJob[] = [];
    for (const { requests, mistakes } of byBase) {
      const ofSuites: FinishedJob[] = [];
      for (const request of requests) {
        // A job that begins after a stop ends at once, and says that it measured nothing.
        if (request.suite && !signal.aborted) console.error(`Suite ${request.suite.name}`);
        const kind = signal.aborted ? 'process' : options.sandbox;
        const sandbox = await sandboxFor(kind, imageOf(request, settings.images), env, signal);
        ofSuites.push(await runJob({ ...settings, sandbox, owner }, { ...job, request }, env));
      }
      finished.push(joinSuites(ofSuites, mistakes));
    }
    const all = joinBases(finished);
    await (options.list ? printNames : printReport)(all, options, env);
    if (!signal.aborted && (options.failOn ? !passesGate(all.report) : hasFailed(all.report))) process.exitCode = 1;
  }).catch((error: unknown) => {
    if (!signal.aborted) throw error instanceof MachineFault ? new InputError(error.message) : error;
  });
}

async function runJob(
  settings: PipelineSettings,
  job: Omit<Job, 'onProgress' | 'onLog'>,
  env: Environment,
): Promise<FinishedJob> {
  let log = '';
  const pipeline = await createPipeline(settings);
  const progress = progressPrinter(process.stderr);
  const outcome = await pipeline
    .run({
      ...job,
      keepsPartial: true,
      onProgress: progress.print,
      onRows: (rows) => printRows(rows, env),
      onLog: (text) => {
        log += text;
      },
    })
    .finally(progress.end);
  // A worker trims the cache between its jobs. Here nothing else would.
  await pipeline.recover();
  const input = { outcome, request: job.request, snippetFile: snippetFileOf(job.request), log, cloneUrl: null };
  return { report: outcome.report, names: outcome.planned, files: () => artifactFiles(input) };
}

async function sandboxFor(
  kind: RunOptions['sandbox'],
  image: string,
  env: Environment,
  signal: AbortSignal,
): Promise<PipelineSettings['sandbox']> {
  if (kind === 'process') return { kind };
  if (kind === 'docker') {
    if (IS_WINDOWS) throw new InputError('perfbot has no containers on Windows. Use --sandbox process.');
    const socket = await findEngine(env);
    if (!socket)
      throw new InputError('No container engine answers. Start one, set DOCKER_HOST, or use --sandbox process.');
    return { kind, socket };
  }
  const { sandbox, reason } = await chooseLocalSandbox(env, image, console.error, signal);
  if (reason) console.error(`Using plain processes, with no isolation. ${reason}`);
  return sandbox;
}
