import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Harness } from '@perfbot/harness';
import type { Outcome, Report } from '@perfbot/results';
import { createDockerSandbox, createProcessSandbox, type Sandbox } from '@perfbot/sandbox';
import { PRECISE_RULE, STANDARD_RULE } from '@perfbot/stats';
import { BuildCache } from './building/build-cache.js';
import { TIMER_TOOLS } from './commands/timer.js';
import type { Job, Pipeline } from './contract.js';
import { mergeFailures } from './failures.js';
import { nameFor, removeTree } from './folders.js';
import { createJobContext, type JobContext, JobFailure } from './job-context.js';
import { JobLog } from './job-log.js';
import { describeHardware } from './machine.js';
import { runJob } from './run-job.js';
import type { PipelineSettings } from './settings.js';
import { harnessFor, imageOf, taskOf } from './task.js';
import { installTools, type Tools } from './tools.js';

/** The one way in which anything is built and measured. It runs one job at a time. */
export async function createPipeline(settings: PipelineSettings): Promise<Pipeline> {
  const owner = nameFor(settings.owner);
  const sandbox =
    settings.sandbox.kind === 'docker'
      ? await createDockerSandbox(settings.sandbox.socket, owner)
      : createProcessSandbox(settings.hostEnv);
  await mkdir(join(settings.dataDir, 'jobs'), { recursive: true, mode: 0o700 });
  const dataDir = await realpath(settings.dataDir);
  const dir = join(dataDir, 'jobs', owner);
  const cache = new BuildCache(join(dataDir, 'builds'), settings.cacheBytes);
  const installed = new Map<Harness, Tools>();

  async function clearAway(): Promise<void> {
    await sandbox.reap();
    await removeTree(dir);
  }

  async function prepare(job: Job, log: JobLog, report: Report): Promise<JobContext> {
    job.onProgress({ step: 'prepare', subject: '', done: 0, total: 0, secondsLeft: null });
    const task = taskOf(job.request);
    const harness = harnessFor(task);
    const image = job.image ?? imageOf(job.request, settings.images);
    if (sandbox.kind === 'docker') report.machine.image = image;
    if (sandbox.kind === 'docker' && task.suite?.image && task.suite.image !== image)
      report.warnings.push(`The target's system takes the place of the suite's image, ${task.suite.image}.`);
    await clearAway();
    await mkdir(join(dir, 'data'), { recursive: true });
    // Keeps Node from taking a package.json above the data folder for the repository's.
    await writeFile(join(dir, 'package.json'), '{}');
    const imageId = await sandbox.prepare(image, (line) => log.line(line), job.signal);
    if (sandbox.kind === 'docker') report.machine.imageId = imageId;
    const tools =
      installed.get(harness) ?? (await installTools({ ...harness.tools, ...TIMER_TOOLS }, join(dataDir, 'tools')));
    installed.set(harness, tools);
    return createJobContext({
      job,
      settings,
      sandbox,
      cache,
      harness,
      task,
      tools,
      imageId,
      log,
      dir,
      startedAt: Date.parse(report.startedAt),
    });
  }

  async function run(job: Job): Promise<Outcome> {
    const report = await blankReport(job, sandbox);
    const log = new JobLog(job.onLog, Date.parse(report.startedAt));
    log.line(`Started at ${report.startedAt}`);
    const outcome: Outcome = { report, samples: [], rounds: [], files: log.files };
    let context: JobContext | undefined;
    const stop = (): void => void context?.closeBoxes();
    job.signal.addEventListener('abort', stop);
    try {
      context = await prepare(job, log, report);
      await runJob(context, outcome);
    } catch (error) {
      report.failures.push((error instanceof JobFailure ? error : new JobFailure('prepare', [], error)).failure);
    } finally {
      job.signal.removeEventListener('abort', stop);
      await context?.closeBoxes();
      await removeTree(dir).catch((error) => log.line(`Could not remove the job's files: ${error.message}`));
    }
    job.signal.throwIfAborted();

    report.failures = mergeFailures(report.failures);
    report.warnings = [...new Set(report.warnings)];
    report.seconds = (Date.now() - Date.parse(report.startedAt)) / 1000;
    for (const { step, message, excerpt } of report.failures)
      log.line(`Failed to ${step}: ${message}\n${excerpt}`.trimEnd());
    return outcome;
  }

  await clearAway();
  return { sandbox: sandbox.kind, run };
}

async function blankReport({ request }: Job, sandbox: Sandbox): Promise<Report> {
  const [first, ...later] = request.sides;
  const base = later.length > 0 ? (first ?? null) : null;
  return {
    schemaVersion: 1,
    startedAt: new Date().toISOString(),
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
