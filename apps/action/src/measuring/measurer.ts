import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { InputError, type Request } from '@perfbot/contracts';
import { fullName } from '@perfbot/forge';
import { snippetFileOf } from '@perfbot/harnesses';
import {
  chooseLocalSandbox,
  createPipeline,
  findEngine,
  imageOf,
  type Job,
  MachineFault,
  maskOutcome,
  maskSecrets,
  type PipelineSettings,
  readPipelineSettings,
} from '@perfbot/pipeline';
import { artifactFiles, type FinishedJob } from '@perfbot/report';
import type { Inputs } from '../inputs.js';
import { MAX_BENCHMARKS } from '../plan.js';
import type { WorkflowRun } from '../workflow-run.js';

export type Measure = (request: Request, share?: Pick<Job, 'shard' | 'jobsInReport'>) => Promise<FinishedJob>;

/** Runs requests through the pipeline, which fetches the commits itself. */
export function createMeasurer(run: WorkflowRun, inputs: Inputs, shards: number): Measure {
  const { repository } = run.client;
  const settings = readPipelineSettings({ PERFBOT_CACHE_DIR: join(run.temporaryDir, 'perfbot'), ...run.env });
  const source = { id: fullName(repository), url: repository.cloneUrl, token: async () => inputs.token };

  return async (request, share) => {
    let log = '';
    function onLog(lines: string): void {
      log += maskSecrets(lines);
      process.stdout.write(lines);
    }
    // The runner would obey a command in whatever a benchmark prints.
    const resume = randomUUID();
    console.log(`::stop-commands::${resume}`);
    try {
      const sandbox = await chooseSandbox(run, inputs.sandbox, imageOf(request, settings.images));
      const pipeline = await createPipeline({ ...settings, sandbox, owner: run.temporaryDir });
      const job = { ...share, source, request, maxBenchmarks: MAX_BENCHMARKS * shards, signal: run.signal };
      const outcome = await pipeline.run({ ...job, onProgress: () => {}, onLog });
      maskOutcome(outcome);
      const input = { outcome, request, snippetFile: snippetFileOf(request), log, cloneUrl: source.url };
      return { report: outcome.report, names: outcome.planned, files: () => artifactFiles(input) };
    } catch (error) {
      throw error instanceof MachineFault ? new InputError(error.message) : error;
    } finally {
      console.log(`::${resume}::`);
    }
  };
}

async function chooseSandbox(
  { env, signal }: WorkflowRun,
  kind: Inputs['sandbox'],
  image: string,
): Promise<PipelineSettings['sandbox']> {
  if (kind === 'process') return { kind };
  // Only a hosted runner is made for one job. On another, what a stranger's code leaves behind would meet the next.
  if (kind === 'docker' || env.RUNNER_ENVIRONMENT === 'self-hosted') {
    const socket = await findEngine(env);
    if (!socket)
      throw new InputError(
        'No container engine answers. Start one, or set `sandbox: process` if the code may run on the runner itself.',
      );
    return { kind: 'docker', socket };
  }
  const { sandbox, reason } = await chooseLocalSandbox(env, image, console.log, signal);
  if (reason) console.log(`Using plain processes. ${reason}`);
  return sandbox;
}
