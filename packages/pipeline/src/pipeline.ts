import { mkdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { OutdatedBuilds } from '@perfbot/build';
import { failureOf, hasFailed, JobFailure, type Outcome, StepError } from '@perfbot/contracts';
import { LANGUAGES, OUTPUT_SIGNS } from '@perfbot/harnesses';
import {
  type AppliedLimits,
  createDockerBackend,
  createProcessBackend,
  Deadline,
  guardDisk,
  JobSandboxes,
  nameFor,
  plainImage,
  readLimits,
  removeTree,
  type SandboxBackend,
} from '@perfbot/sandbox';
import type { Job, Pipeline } from './job.js';
import { JobLog } from './job-log.js';
import { blankOutcome, markStopped, mergeFailures } from './outcome.js';
import { runJob } from './run-job.js';
import type { PipelineSettings } from './settings.js';
import { WorkerDisk } from './worker-disk.js';

/** The engine or the disk failed the job, so its report would blame code that is not at fault. */
export class MachineFault extends Error {}

function asMachineFault(error: Error): never {
  throw new MachineFault(error.message, { cause: error });
}

async function openBackend({ sandbox, owner, hostEnv, containerRuntime }: PipelineSettings): Promise<SandboxBackend> {
  if (sandbox.kind === 'process')
    return createProcessBackend(
      hostEnv,
      LANGUAGES.flatMap(({ hostVariables }) => hostVariables ?? []),
    );
  const options = { env: hostEnv, runtime: containerRuntime ?? undefined, mayLackLimits: sandbox.mayLackLimits };
  return createDockerBackend(sandbox.socket, nameFor(owner), options).catch(asMachineFault);
}

/** The one way in which anything is built and measured. It runs one job at a time, and tells its faults from the machine's. */
export async function createPipeline(settings: PipelineSettings): Promise<Pipeline> {
  const backend = await openBackend(settings);
  await mkdir(join(settings.dataDir, 'jobs'), { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new MachineFault(`Can't write to the cache folder ${settings.dataDir}: ${error.message}`);
  });
  const disk = new WorkerDisk(await realpath(settings.dataDir), settings, backend);
  let hasLeftovers = false;

  async function clearAway(): Promise<void> {
    await backend.reap();
    await removeTree(disk.jobDir);
    hasLeftovers = false;
  }

  async function recover(): Promise<string | null> {
    try {
      (await backend.watch()).close();
      if (hasLeftovers) await clearAway();
      await disk.tidy();
      return await disk.lackOfRoom();
    } catch (error) {
      return (error as Error).message;
    }
  }

  async function attempt(job: Job, log: JobLog, isSecondStart = false): Promise<Outcome> {
    await backend
      .reap()
      .then(() => disk.resetJobDir())
      .catch(asMachineFault);
    const outcome = { ...(await blankOutcome(job.request, backend.kind, log.startedAt)), files: log.files };
    try {
      await runJob({ ...job, isSecondStart }, { settings, backend, disk }, log, outcome);
    } catch (error) {
      if (error instanceof OutdatedBuilds && !job.signal.aborted) {
        log.line('A side needs another build, which must be made with the rest. The job starts again.');
        return attempt(job, log, true);
      }
      outcome.report.failures.push(error instanceof JobFailure ? error.failure : failureOf('prepare', [], error));
    }
    return outcome;
  }

  async function runWithinDisk(asked: Job): Promise<{ outcome: Outcome; log: JobLog }> {
    const ending = new AbortController();
    const job = { ...asked, signal: AbortSignal.any([asked.signal, ending.signal]) };
    const log = new JobLog(job, Date.now());
    log.line(`Started at ${new Date(log.startedAt).toISOString()}`);
    await mkdir(disk.jobDir, { recursive: true }).catch(asMachineFault);
    const guard = guardDisk(disk.jobDir, settings.limits, job.signal)
      .catch((error) => `The worker's disk can't be read: ${error.message}`)
      .finally(() => ending.abort());
    try {
      const outcome = await attempt(job, log).finally(() => ending.abort());
      const message = await guard;
      if (message) outcome.report.failures = [failureOf(log.currentStep, [], new StepError(message))];
      return { outcome, log };
    } finally {
      await guard;
      await removeTree(disk.jobDir).catch((error) => log.line(`Could not remove the job's files: ${error.message}`));
    }
  }

  async function run(job: Job): Promise<Outcome> {
    const engine = await backend.watch().catch(asMachineFault);
    try {
      const { outcome, log } = await runWithinDisk(job);
      hasLeftovers = !(await engine.isUnbroken());
      if (job.signal.aborted && job.keepsPartial) markStopped(outcome, log.currentStep);
      else job.signal.throwIfAborted();
      if (hasLeftovers) throw new MachineFault('The container engine stopped during the job.');
      const { report } = outcome;
      // With its own files gone, it is not the job that fills the disk.
      const lack = hasFailed(report) ? await disk.lackOfRoom() : null;
      if (lack) throw new MachineFault(lack);

      report.failures = mergeFailures(report.failures);
      report.warnings = [...new Set(report.warnings)];
      report.seconds = (Date.now() - log.startedAt) / 1000;
      for (const { step, message, excerpt } of report.failures)
        log.line(`Failed to ${step}: ${message}\n${excerpt}`.trimEnd());
      return outcome;
    } finally {
      engine.close();
    }
  }

  async function tryImage(name: string, cores: number[], signal: AbortSignal): Promise<AppliedLimits> {
    const { id } = await disk.images.prepare(name, () => {}, signal);
    const dir = disk.jobDir;
    const rules = { limits: settings.limits, deadline: new Deadline(Infinity, 0, signal), signs: OUTPUT_SIGNS };
    return new JobSandboxes(backend, { folder: dir, hash: '' }, dir, rules)
      .open({ dir, environment: plainImage(id), log: () => {} })
      .then((sandbox) => readLimits(sandbox, cores))
      .finally(() => removeTree(dir));
  }

  await clearAway();
  return { sandbox: backend.kind, run, recover, tryImage };
}
