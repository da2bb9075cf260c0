import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { readMeasurement } from './read-measurement.js';

function zipOf(...texts) {
  const zip = new ZipFile();
  for (const [index, text] of texts.entries())
    zip.addBuffer(Buffer.from(text), `${index}.json`, { compressionLevel: 1 });
  zip.end();
  return buffer(zip.outputStream);
}

const sound = { jobs: [{ target: ['x64'] }], suites: [{ report: null, listed: null, steps: [] }] };

test('a measurement is read without what its shape has no place for', async () => {
  expect(await readMeasurement(await zipOf(JSON.stringify({ ...sound, pull: 7 })))).toEqual(sound);
});

test.each([
  ['no zip', async () => Buffer.from('::error::hello'), 'no zip'],
  ['no JSON', () => zipOf('::error::hello'), 'no zip of one JSON file'],
  ['two files', () => zipOf(JSON.stringify(sound), '{}'), 'one JSON file'],
  ['a bomb', () => zipOf(JSON.stringify(sound).padEnd(33 * 1024 ** 2)), '32 MiB'],
  ['a target that is Markdown', () => zipOf(JSON.stringify({ ...sound, jobs: [{ target: ['[hello](a)'] }] })), 'shape'],
])('%s is refused, and not quoted', async (_, make, reason) => {
  const { message } = await readMeasurement(await make()).catch((error) => error);
  expect(message).toContain(reason);
  expect(message).not.toContain('hello');
});
