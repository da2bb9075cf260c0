import { chmod, mkdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { type Harness, StepError, type Task, type Workbench } from '@perfbot/harness';
import type { Failure, Side } from '@perfbot/results';
import type { Box, BoxSpec, PerfCapability, Sandbox } from '@perfbot/sandbox';
import type { BuildCache } from './building/build-cache.js';
import type { Job } from './contract.js';
import type { JobLog } from './job-log.js';
import { limitOutput } from './limit-output.js';
import type { PipelineSettings } from './settings.js';
import type { Tools } from './tools.js';
import { createWorkbench, type WorkbenchOptions } from './workbench.js';

/** A failure that already knows its step and side. */
export class JobFailure extends Error {
  readonly failure: Failure;

  constructor(step: Failure['step'], sides: Side[], error: unknown) {
    const known = error instanceof StepError ? error : new StepError((error as Error).message);
    super(known.message, { cause: error });
    this.failure = { step, sides, cause: known.reason, message: known.message, excerpt: known.excerpt };
    if (known.code) this.failure.code = known.code;
  }
}

export function failureOf(error: unknown): Failure {
  if (error instanceof JobFailure) return error.failure;
  throw error;
}

/** The programs with which a side is built and measured. */
export interface Toolchain {
  imageId: string;
  /** By each tool's name, its home and version. An image's default ones need no entry. */
  installations: Record<string, string>;
  /** Folders that come before the sandbox's own `path`. A relative one is in the checkout. */
  bins: string[];
  path: string;
  env: Record<string, string>;
}

/** A box around one side's checkout. */
export interface Place {
  box: Box;
  workbench(options: Pick<WorkbenchOptions, 'subject' | 'seconds' | 'env' | 'log'>): Workbench;
}

export interface JobParts {
  job: Job;
  settings: PipelineSettings;
  sandbox: Sandbox;
  cache: BuildCache;
  harness: Harness;
  task: Task;
  tools: Tools;
  toolchain: Toolchain;
  /** The operator, the target or the suite has chosen the image, so no pin may replace it. */
  isImageNamed: boolean;
  /** The id of another image, which is pulled if need be. Null where it can't be had. */
  prepareImage(name: string): Promise<string | null>;
  /** The job has found its cached builds outdated, and started again. */
  isSecondStart: boolean;
  log: JobLog;
  /** The job's own folder. */
  dir: string;
  startedAt: number;
}

/** What the steps of one job share. It owns the job's boxes. */
export interface JobContext extends JobParts {
  /** By commit. */
  failedFetches: Map<string, Error>;
  /** The same job, whose boxes have this toolchain. */
  using(toolchain: Toolchain): JobContext;
  /** Announces a step, and turns its error into a `JobFailure`. */
  step<Value>(step: Exclude<Failure['step'], 'measure'>, sides: Side[], work: () => Promise<Value>): Promise<Value>;
  /** Opens a box on `dir/work`, with a new scratch folder of that name beside it. */
  openPlace(dir: string, scratchName: string, network: string): Promise<Place>;
  /** Opens another box on the folders of one that `openPlace` made. */
  reopen(box: Box, capability: PerfCapability | undefined): Promise<Box>;
  closeBoxes(): Promise<void>;
  /** The job's time limit: the operator's, or the suite's where that is less. */
  jobSeconds: number;
  /** A step's limit, cut to what is left of the job's. */
  secondsWithin(limit: number): number;
  /** What a benchmark sees: the suite's parameters, then its own variables, then the request's. */
  variablesFor(box: Box, own?: Record<string, string>): Record<string, string>;
}

export function createJobContext(parts: JobParts): JobContext {
  const { job, settings, sandbox, task } = parts;
  const { memoryBytes, processes, outputBytes, callSeconds } = settings.limits;
  const jobSeconds = Math.min(settings.limits.jobSeconds, task.suite?.timeout ?? Infinity);
  const secondsWithin = (limit: number): number =>
    Math.min(limit, Math.max(0, Math.ceil(jobSeconds - (Date.now() - parts.startedAt) / 1000)));
  const boxes = new Map<Box, { spec: BoxSpec; toolchain: Toolchain }>();
  const failedFetches = new Map<string, Error>();
  async function open(spec: BoxSpec, toolchain: Toolchain): Promise<Box> {
    const box = withToolchain(limitOutput(await sandbox.open(spec), outputBytes), toolchain);
    boxes.set(box, { spec, toolchain });
    job.signal.throwIfAborted();
    return box;
  }
  const using = (toolchain: Toolchain): JobContext => ({
    ...parts,
    toolchain,
    using,
    failedFetches,
    jobSeconds,
    secondsWithin,

    variablesFor: ({ folders }, own = {}) => ({
      ...(task.suite && { PERFBOT_DATA: folders.data, ...task.suite.params }),
      ...own,
      ...job.request.env,
    }),

    async step(step, sides, work) {
      const subject = sides.map(({ label }) => label).join(', ');
      if (step !== 'load' && sides.length > 0) job.onProgress({ step, subject, done: 0, total: 0, secondsLeft: null });
      try {
        job.signal.throwIfAborted();
        return await work();
      } catch (error) {
        job.signal.throwIfAborted();
        throw new JobFailure(step, sides, error);
      }
    },

    async openPlace(dir, scratchName, network) {
      const folders = {
        work: join(dir, 'work'),
        scratch: join(dir, scratchName),
        tools: parts.tools.folder,
        data: join(parts.dir, 'data'),
      };
      await mkdir(folders.scratch);
      await chmod(folders.scratch, 0o755);
      await sandbox.grant(folders.scratch);
      const box = await open({ image: toolchain.imageId, folders, network, memoryBytes, processes }, toolchain);
      return {
        box,
        workbench: (options) =>
          createWorkbench({
            ...options,
            seconds: secondsWithin(options.seconds),
            box,
            scratch: folders.scratch,
            memoryBytes,
            callSeconds,
          }),
      };
    },

    async reopen(box, capability) {
      const opened = boxes.get(box);
      if (!opened) throw new Error("The box is not one of this job's.");
      return open({ ...opened.spec, capability }, opened.toolchain);
    },

    async closeBoxes() {
      const close = (box: Box): Promise<void> =>
        box.close().catch((error) => parts.log.line(`Could not remove a container: ${error.message}`));
      await Promise.all([...boxes.keys()].map(close));
    },
  });
  return using(parts.toolchain);
}

function withToolchain(box: Box, { bins, path, env }: Toolchain): Box {
  const folders = bins.map((bin) => posix.resolve(box.folders.work, bin));
  const variables = { ...env, ...(bins.length > 0 && { PATH: [...folders, path].join(':') }) };
  return {
    ...box,
    spawn: (command, options) => box.spawn(command, { ...options, env: { ...variables, ...options.env } }),
  };
}
