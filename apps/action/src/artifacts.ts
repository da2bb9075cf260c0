// Each job that measures uploads two: a zip for people, which the Action never opens again, and its measurement.
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { type Artifact, default as artifacts, type FindOptions } from '@actions/artifact';
import type { Files } from '@perfbot/contracts';
import yauzl from 'yauzl';
import { type Measurement, measurementSchema } from './measurement.js';
import { urlOf, type WorkflowRun } from './workflow-run.js';

const MEASUREMENT_FILE = 'measurement.json';
const MAX_BYTES = { packed: 4 * 1024 ** 2, unpacked: 32 * 1024 ** 2 };

const zipName = (job: number): string => `perfbot-${job + 1}`;
const measurementName = (job: number): string => `perfbot-measurement-${job + 1}`;

async function upload(
  run: WorkflowRun,
  name: string,
  files: Files,
  retentionDays?: number,
): Promise<number | undefined> {
  const dir = await mkdtemp(join(run.temporaryDir, 'perfbot-'));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(dir, path)), { recursive: true });
    await writeFile(join(dir, path), content);
  }
  const paths = Object.keys(files).map((path) => join(dir, path));
  return (await artifacts.uploadArtifact(name, paths, dir, { retentionDays })).id;
}

/** Gives its address. */
export async function uploadZip(run: WorkflowRun, job: number, files: Files): Promise<string> {
  return `${urlOf(run)}/artifacts/${await upload(run, zipName(job), files)}`;
}

export async function uploadMeasurement(run: WorkflowRun, job: number, measurement: Measurement): Promise<void> {
  await upload(run, measurementName(job), { [MEASUREMENT_FILE]: JSON.stringify(measurement) });
}

/** What the jobs of one run have uploaded. */
export interface Uploads {
  runUrl: string;
  has(job: number): boolean;
  zipUrl(job: number): string | null;
  /** Rejects for one that is missing, too large or of the wrong shape. */
  read(job: number): Promise<Measurement>;
}

/** Another run's need a token that can read Actions. */
export async function findUploads(run: WorkflowRun, other?: { id: number; token: string }): Promise<Uploads> {
  const { owner: repositoryOwner, name: repositoryName } = run.client.repository;
  const where: FindOptions = other
    ? { findBy: { token: other.token, workflowRunId: other.id, repositoryOwner, repositoryName } }
    : {};
  const listed = await artifacts.listArtifacts({ ...where, latest: true });
  const byName = new Map<string, Artifact>(listed.artifacts.map((one) => [one.name, one]));
  const runUrl = urlOf({ ...run, id: other?.id ?? run.id });
  return {
    runUrl,
    has: (job) => byName.has(measurementName(job)),
    zipUrl(job) {
      const id = byName.get(zipName(job))?.id;
      return id === undefined ? null : `${runUrl}/artifacts/${id}`;
    },
    async read(job) {
      const found = byName.get(measurementName(job));
      if (!found) throw new Error('It uploaded none.');
      if (found.size > MAX_BYTES.packed) throw new Error('It is too large.');
      const path = await mkdtemp(join(run.temporaryDir, 'perfbot-'));
      // Nothing of it is unpacked onto the disk.
      await artifacts.downloadArtifact(found.id, { ...where, path, skipDecompress: true });
      const [file = ''] = await readdir(path);
      return readMeasurement(join(path, file));
    },
  };
}

/** The error quotes nothing of it, since the job's log takes commands from what is printed. */
export async function readMeasurement(zipPath: string): Promise<Measurement> {
  const json = await readOnlyEntry(zipPath).catch(() => {
    throw new Error(`It is no zip of one file of ${MAX_BYTES.unpacked / 1024 ** 2} MiB at most.`);
  });
  try {
    return measurementSchema.parse(JSON.parse(json));
  } catch {
    throw new Error("It doesn't have the shape of a report.");
  }
}

async function readOnlyEntry(zipPath: string): Promise<string> {
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(zipPath, {
    lazyEntries: true,
    autoClose: false,
  });
  try {
    if (zip.entryCount !== 1) throw new RangeError();
    zip.readEntry();
    const [entry] = (await once(zip, 'entry')) as [yauzl.Entry];
    // The library holds the stream to the size that the entry states.
    if (entry.uncompressedSize > MAX_BYTES.unpacked) throw new RangeError();
    return await text(await promisify<yauzl.Entry, Readable>(zip.openReadStream.bind(zip))(entry));
  } finally {
    zip.close();
  }
}
