import { rm } from 'node:fs/promises';
import { isReleaseTag } from '@perfbot/command';
import { type Assignment, MAX_SUBJECT_LENGTH, type Progress } from '@perfbot/contracts/worker';
import { snippetFileOf } from '@perfbot/harnesses';
import { maskOutcome, maskSecrets, type Pipeline } from '@perfbot/pipeline';
import { artifactFiles, writeZip } from '@perfbot/report';
import { LogStream } from './log-stream.js';
import { hasStatus, retry, type ServerClient } from './server-client.js';

const TOKEN_RETRY_MS = 5 * 60_000;

/** What a worker has for every job. */
export interface WorkerResources {
  name: string;
  server: ServerClient;
  pipeline: Pipeline;
  systems: Record<string, string>;
  /** Where a job's zip waits for its upload. */
  zipPath: string;
}

const shown = (output: string): string => maskSecrets(output).slice(0, MAX_SUBJECT_LENGTH);

/** Runs one job and hands in its log, zip and report. Rejects when the signal aborts, or the worker itself fails. */
export async function runJob(
  { name, server, pipeline, systems, zipPath }: WorkerResources,
  job: Assignment,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  const { request, source } = job;
  const log = new LogStream((offset, bytes) => server.writeLog(job, offset, bytes, signal));
  log.write(`Job ${job.jobId} on the worker ${name}, at ${new Date().toISOString()}\n`);
  try {
    const outcome = await pipeline.run({
      source: {
        ...source,
        relay: source.isRelayed ? server.gitRelay : undefined,
        token: () => retry(() => server.fetchToken(job, signal), signal, TOKEN_RETRY_MS),
      },
      request,
      image: systems[job.target.find(isReleaseTag) ?? ''],
      maxBenchmarks: job.maxBenchmarks,
      signal,
      // A benchmark's name can be of any length, and must not sink the heartbeat that carries it.
      onProgress: ({ output, ...progress }) =>
        onProgress({
          ...progress,
          subject: progress.subject.slice(0, MAX_SUBJECT_LENGTH),
          ...(output && { output: { command: shown(output.command), line: shown(output.line) } }),
        }),
      onLog: (lines) => log.write(lines),
    });

    maskOutcome(outcome);
    onProgress({ step: 'upload', subject: '', done: 0, total: 0, secondsLeft: 1 });
    const snippetFile = snippetFileOf(request);
    await writeZip(artifactFiles({ outcome, request, snippetFile, log: log.text, cloneUrl: source.url }), zipPath);
    await retry(() => server.uploadZip(job, zipPath, signal), signal).catch((error: unknown) => {
      if (!hasStatus(error, 413)) throw error;
      outcome.report.warnings.push('There is no zip: it is larger than the server, or a proxy before it, takes.');
    });
    await log.close();
    await retry(() => server.end(job, { kind: 'report', report: outcome.report }, signal), signal);
  } finally {
    await log.close();
    await rm(zipPath, { force: true });
  }
}
