import { exec } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Report, resultsOf } from '@perfbot/contracts';
import { DEFAULT_LANGUAGE } from '@perfbot/harnesses';
import type { Pipeline } from '@perfbot/pipeline';
import { type Finding, only } from './check.js';

const EMPTY_COMMIT =
  'git init -q && git -c user.name=perfbot -c user.email=perfbot@example.invalid commit -q --allow-empty -m Empty';

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** Compares a commit with itself, as a job would. */
export async function checkNoise(pipeline: Pipeline): Promise<Finding[]> {
  const report = await compareWithItself(pipeline);
  const [result] = resultsOf(report);
  const failure = report.failures[0] ?? result?.failure;
  if (failure || !result?.head) return only('failed', `No benchmark runs. ${failure?.message}\n${failure?.excerpt}`);
  const { head, headError, pairs, smallestChange, verdict } = result;
  const facts =
    `One side's time is known within ${percent((headError ?? 0) / head)}. ` +
    `After ${pairs} pairs, a change of ${percent(smallestChange ?? 0)} would have shown.`;
  if (verdict === 'same') return only('ok', facts);
  const remedy = 'Keep other work off the measuring cores, or raise PERFBOT_BENCHMARK_SECONDS.';
  return only('warning', `${facts}\nUnchanged code came out ${verdict}. ${remedy}`);
}

async function compareWithItself(pipeline: Pipeline): Promise<Report> {
  const dir = await mkdtemp(join(tmpdir(), 'perfbot-doctor-'));
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const { id: language, noise: code } = DEFAULT_LANGUAGE.examples;
  try {
    const commit = (await promisify(exec)(`${EMPTY_COMMIT} && git rev-parse HEAD`, { cwd: dir, env })).stdout.trim();
    const { report } = await pipeline.run({
      source: { id: dir, url: dir },
      request: {
        sides: ['base', 'head'].map((label) => ({ commit, label })),
        snippet: { language, code },
        ...{ suite: null, filters: [], env: {}, precise: false, harnessArguments: [], config: null },
      },
      signal: new AbortController().signal,
      onProgress: () => {},
      onLog: () => {},
    });
    return report;
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
