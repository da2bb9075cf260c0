// Each job that measures uploads two artifacts: a zip for people, which the Action never opens, and its measurement.
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Files } from '@perfbot/contracts';
import { writeZip } from '@perfbot/report';
import { type Measurement, Unusable } from '../measurement.js';
import { urlOf, type WorkflowRun } from '../workflow-run.js';
import { readMeasurement } from './read-measurement.js';
import { ResultsService } from './results-service.js';

const MAX_PACKED_BYTES = 4 * 1024 ** 2;

const zipName = (job: number): string => `perfbot-${job + 1}`;
const measurementName = (job: number): string => `perfbot-measurement-${job + 1}`;

async function upload({ env, signal, temporaryDir }: WorkflowRun, name: string, files: Files): Promise<number> {
  const path = join(await mkdtemp(join(temporaryDir, 'perfbot-')), `${name}.zip`);
  await writeZip(files, path);
  return new ResultsService(env, signal).upload(name, path);
}

/** Gives its address. */
export async function uploadZip(run: WorkflowRun, job: number, files: Files): Promise<string> {
  return `${urlOf(run)}/artifacts/${await upload(run, zipName(job), files)}`;
}

export async function uploadMeasurement(run: WorkflowRun, job: number, measurement: Measurement): Promise<void> {
  await upload(run, measurementName(job), { 'measurement.json': JSON.stringify(measurement) });
}

/** What the jobs of one run have uploaded. */
export interface Uploads {
  runUrl: string;
  has(job: number): boolean;
  zipUrl(job: number): string | null;
  /** Rejects with an `Unusable` for one that is missing, too large or of the wrong shape. */
  read(job: number): Promise<Measurement>;
}

/** Another run's need a token that can read Actions. */
export async function findUploads(run: WorkflowRun, id = run.id): Promise<Uploads> {
  const all = await (id === run.id ? new ResultsService(run.env, run.signal).list() : run.client.artifactsOf(id));
  // A job that was run again has uploaded twice.
  const latest = new Map(all.toSorted((a, b) => a.id - b.id).map((one) => [one.name, one]));
  const runUrl = urlOf({ ...run, id });
  return {
    runUrl,
    has: (job) => latest.has(measurementName(job)),
    zipUrl(job) {
      const zip = latest.get(zipName(job));
      return zip ? `${runUrl}/artifacts/${zip.id}` : null;
    },
    async read(job) {
      const found = latest.get(measurementName(job));
      if (!found) throw new Unusable('It uploaded none.');
      if (found.bytes > MAX_PACKED_BYTES) throw new Unusable('It is too large.');
      return readMeasurement(await found.download());
    },
  };
}
