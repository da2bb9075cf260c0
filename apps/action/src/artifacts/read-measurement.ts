import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { type Measurement, measurementSchema, Unusable } from '../measurement.js';

const MAX_MEBIBYTES = 32;

/** Nothing of the zip is written to the disk. */
export async function readMeasurement(zip: Buffer): Promise<Measurement> {
  const parsed = measurementSchema.safeParse(
    await readOnlyEntry(zip).catch(() => {
      throw new Unusable(`It is no zip of one JSON file of ${MAX_MEBIBYTES} MiB at most.`);
    }),
  );
  if (!parsed.success) throw new Unusable("It doesn't have the shape of a report.");
  return parsed.data;
}

async function readOnlyEntry(bytes: Buffer): Promise<unknown> {
  const zip = await promisify<Buffer, yauzl.Options, yauzl.ZipFile>(yauzl.fromBuffer)(bytes, { lazyEntries: true });
  if (zip.entryCount !== 1) throw new RangeError();
  const reading = once(zip, 'entry');
  zip.readEntry();
  const [entry] = (await reading) as [yauzl.Entry];
  // The library holds the stream to the size that the entry states.
  if (entry.uncompressedSize > MAX_MEBIBYTES * 1024 ** 2) throw new RangeError();
  return json(await promisify<yauzl.Entry, Readable>(zip.openReadStream.bind(zip))(entry));
}
