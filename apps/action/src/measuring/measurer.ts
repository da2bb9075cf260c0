import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { InputError, type Request } from '@perfbot/contracts';
import { fullName } from '@perfbot/forge';
import { snippetFileOf } from '@perfbot/harnesses';
import {
  createPipeline,
  imageOf,
  type Job,
  MachineFault,
  maskOutcome,
  maskSecrets,
  readPipelineSettings,
} from '@perfbot/pipeline';
import { artifactFiles, type FinishedJob } from '@perfbot/report';
import type { Inputs } from '../inputs.js';
import { MAX_BENCHMARKS } from '../plan.js';
import type { WorkflowRun } from '../workflow-run.js';
import { chooseSandbox } from './choose-sandbox.js';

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
