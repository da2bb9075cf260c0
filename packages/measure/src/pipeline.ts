import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Failure, hasFailed, type Outcome, type Report } from '@perfbot/results';
import { createDockerSandbox, createProcessSandbox, type Sandbox } from '@perfbot/sandbox';
import { PRECISE_RULE, STANDARD_RULE } from '@perfbot/stats';
import { BuildCache } from './building/build-cache.js';
import { OutdatedBuilds } from './building/job-builds.js';
import { TIMER_TOOLS } from './commands/timer.js';
import type { Job, Pipeline } from './contract.js';
import { freeBytes, guardDisk, mebibytes } from './disk-guard.js';
import { mergeFailures } from './failures.js';
import { FENCE_TOOLS } from './fence/way-out.js';
import { nameFor, removeOlder, removeTree } from './folders.js';
import { createJobContext, type JobContext, JobFailure } from './job-context.js';
import { JobLog } from './job-log.js';
import { describeHardware } from './machine.js';
import { PulledImages } from './pulled-images.js';
import { runJob } from './run-job.js';
import { PIPELINE_DEFAULTS, type PipelineSettings } from './settings.js';
import { harnessFor, imageOf, taskOf } from './task.js';
import { withDefaultTools } from './toolchains/installations.js';
import { installTools } from './tools.js';
import { type AppliedLimits, readLimits } from './try-image.js';

/** The engine or the disk failed the job, so its report would blame code that is not at fault. */
export class MachineFault extends Error {}

const DAY_MS = 86_400_000;
const TIDY_EVERY_MS = 3600_000;
const EMULATED =
  "The image's architecture was emulated. Behaviour and sizes hold, but times say little about a real machine.";

/** The one way in which anything is built and measured. It runs one job at a time. */
export async function createPipeline(settings: PipelineSettings): Promise<Pipeline> {
  const owner = nameFor(settings.owner);
  const sandbox =
    settings.sandbox.kind === 'docker'
      ? await createDockerSandbox(settings.sandbox.socket, owner, {
          env: settings.hostEnv,
          runtime: settings.containerRuntime ?? undefined,
          mayLackLimits: settings.sandbox.mayLackLimits,
        }).catch(asMachineFault)
      : createProcessSandbox(settings.hostEnv);
  await mkdir(join(settings.dataDir, 'jobs'), { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new MachineFault(`Can't write to the cache folder ${settings.dataDir}: ${error.message}`);
  });
  const dataDir = await realpath(settings.dataDir);
  const dir = join(dataDir, 'jobs', owner);
  const cache = new BuildCache(join(dataDir, 'builds'), settings.cacheBytes);
  const images = new PulledImages(join(dataDir, 'images'), sandbox);
  let [tidiedAt, hasLeftovers] = [0, false];

  async function clearAway(): Promise<void> {
    await sandbox.reap();
    await removeTree(dir);
    hasLeftovers = false;
  }

  async function tidy(): Promise<void> {
    tidiedAt = Date.now();
    const usedSince = tidiedAt - settings.cacheDays * DAY_MS;
    await cache.dropUnusedSince(usedSince, dir);
    await images.shrink(settings.imageBytes, usedSince);
    // Another worker's job may use these for up to a week.
    for (const name of ['tools', 'jobs'])
      await removeOlder(join(dataDir, name), Math.min(usedSince, tidiedAt - 7 * DAY_MS));
  }

  async function lackOfRoom(): Promise<string | null> {
    const free = await freeBytes(dataDir);
    return free < 2 * settings.limits.spareBytes ? `The worker's disk is full: ${mebibytes(free)} are free.` : null;
  }

  async function recover(): Promise<string | null> {
    try {
      (await sandbox.watch()).close();
      if (hasLeftovers) await clearAway();
      if (Date.now() - tidiedAt > TIDY_EVERY_MS) await tidy();
      if (await lackOfRoom()) await cache.dropUnusedSince(Infinity, dir);
      return await lackOfRoom();
    } catch (error) {
      return (error as Error).message;
    }
  }

  async function prepare(job: Job, log: JobLog, report: Report, isSecondStart: boolean): Promise<JobContext> {
    job.onProgress({ step: 'prepare', subject: '', done: 0, total: 0, secondsLeft: null });
    const task = taskOf(job.request);
    const harness = harnessFor(task);
    const name = job.image ?? imageOf(job.request, settings.images);
    if (sandbox.kind === 'docker') report.machine.image = name;
    if (sandbox.kind === 'docker' && task.suite?.image && task.suite.image !== name)
      report.warnings.push(`The target's system takes the place of the suite's image, ${task.suite.image}.`);
    // Keeps Node from taking a package.json above the data folder for the repository's.
    await writeFile(join(dir, 'package.json'), '{}');
    const { id: imageId, ...image } = await images.prepare(name, (line) => log.line(line), job.signal);
    if (image.wasPulled) tidiedAt = 0;
    if (sandbox.kind === 'docker') report.machine.imageId = imageId;
    if (image.isEmulated) {
      Object.assign(report.machine, { architecture: image.architecture, isEmulated: true });
      report.warnings.push(EMULATED);
    }
    const tools = await installTools({ ...harness.tools, ...TIMER_TOOLS, ...FENCE_TOOLS }, join(dataDir, 'tools'));
    const startedAt = Date.parse(report.startedAt);
    const context = createJobContext({
      ...{ job, settings, sandbox, cache, harness, task, tools, log, dir, startedAt, isSecondStart },
      toolchain: { imageId, installations: {}, bins: [], path: '', env: {} },
      isImageNamed: Boolean(job.image ?? task.suite?.image) || name !== imageOf(job.request, PIPELINE_DEFAULTS.images),
      prepareImage: (pinned) => prepareImage(pinned, job, log),
    });
    return withDefaultTools(context);
  }

  async function prepareImage(name: string, { signal }: Job, log: JobLog): Promise<string | null> {
    try {
      const { id, wasPulled } = await images.prepare(name, (line) => log.line(line), signal);
      if (wasPulled) tidiedAt = 0;
      return id;
    } catch (error) {
      signal.throwIfAborted();
      log.line((error as Error).message);
      return null;
    }
  }

  /** Runs the job within the limit on the disk. */
  async function attempt(job: Job, log: JobLog, startedAt: string, isSecondStart = false): Promise<Outcome> {
    await clearAway().catch(asMachineFault);
    await mkdir(join(dir, 'data'), { recursive: true }).catch(asMachineFault);
    const report = await blankReport(job, sandbox, startedAt);
    const outcome: Outcome = { report, samples: [], rounds: [], files: log.files };
    let isOutdated = false;
    const ending = new AbortController();
    const signal = AbortSignal.any([job.signal, ending.signal]);
    let step: Failure['step'] = 'prepare';
    const onProgress: Job['onProgress'] = (progress) => {
      step = progress.step === 'profile' ? 'measure' : progress.step;
      job.onProgress(progress);
    };
    const guard = guardDisk(dir, settings.limits, signal)
      .catch((error) => `The worker's disk can't be read: ${error.message}`)
      .finally(() => ending.abort());
    let context: JobContext | undefined;
    signal.addEventListener('abort', () => void context?.closeBoxes());
    try {
      context = await prepare({ ...job, signal, onProgress }, log, report, isSecondStart);
      await runJob(context, outcome);
    } catch (error) {
      isOutdated = error instanceof OutdatedBuilds;
      report.failures.push((error instanceof JobFailure ? error : new JobFailure('prepare', [], error)).failure);
    }
    ending.abort();
    const message = await guard;
    if (message) report.failures = [{ step, sides: [], cause: 'error', message, excerpt: '' }];
    await context?.closeBoxes();
    if (!isOutdated || job.signal.aborted) return outcome;
    log.line('A side needs another build, which must be made with the rest. The job starts again.');
    return attempt(job, log, startedAt, true);
  }

  async function run(job: Job): Promise<Outcome> {
    const startedAt = new Date().toISOString();
    const log = new JobLog(job.onLog, Date.parse(startedAt));
    log.line(`Started at ${startedAt}`);
    const engine = await sandbox.watch().catch(asMachineFault);
    let outcome: Outcome;
    try {
      outcome = await attempt(job, log, startedAt);
      hasLeftovers = !(await engine.isUnbroken());
    } finally {
      engine.close();
      await removeTree(dir).catch((error) => log.line(`Could not remove the job's files: ${error.message}`));
    }
    job.signal.throwIfAborted();
    if (hasLeftovers) throw new MachineFault('The container engine stopped during the job.');
    const { report } = outcome;
    // With its own files gone, it is not the job that fills the disk.
    const lack = hasFailed(report) ? await lackOfRoom() : null;
    if (lack) throw new MachineFault(lack);

    report.failures = mergeFailures(report.failures);
    report.warnings = [...new Set(report.warnings)];
    report.seconds = (Date.now() - Date.parse(report.startedAt)) / 1000;
    for (const { step, message, excerpt } of report.failures)
      log.line(`Failed to ${step}: ${message}\n${excerpt}`.trimEnd());
    return outcome;
  }

  async function tryImage(name: string, cores: number[], signal: AbortSignal): Promise<AppliedLimits> {
    const { id: image } = await images.prepare(name, () => {}, signal);
    return readLimits(sandbox, settings, { image, folder: dir, cores }).finally(() => removeTree(dir));
  }

  await clearAway();
  return { sandbox: sandbox.kind, run, recover, tryImage };
}

function asMachineFault(error: Error): never {
  throw new MachineFault(error.message, { cause: error });
}

async function blankReport({ request }: Job, sandbox: Sandbox, startedAt: string): Promise<Report> {
  const [first, ...later] = request.sides;
  const base = later.length > 0 ? (first ?? null) : null;
  return {
    schemaVersion: 1,
    startedAt,
    seconds: 0,
    suite: request.suite && { name: request.suite.name, params: request.suite.params, source: null, sharedFiles: [] },
    machine: { ...(await describeHardware()), system: 'unknown', sandbox: sandbox.kind, image: null, pinnedCores: [] },
    runtime: [],
    rule: request.precise ? PRECISE_RULE : STANDARD_RULE,
    comparisons: (base ? later : request.sides).map((head) => ({ base, head, results: [], logs: [] })),
    failures: [],
    warnings: [],
  };
}
