import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createDemultiplexer } from './demultiplex.js';

function frame([stream, text]) {
  const header = Buffer.from([stream, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(text.length, 4);
  return Buffer.concat([header, Buffer.from(text)]);
}

test('each stream gets its own bytes, however the frames are cut', () => {
  const frames = fc.array(fc.tuple(fc.constantFrom(1, 2), fc.string({ maxLength: 300 })));
  fc.assert(
    fc.property(frames, fc.integer({ min: 1, max: 40 }), (sent, step) => {
      const got = { 1: '', 2: '' };
      const read = createDemultiplexer((stream, bytes) => {
        got[stream] += bytes;
      });
      const all = Buffer.concat(sent.map(frame));
      for (let at = 0; at < all.length; at += step) read(all.subarray(at, at + step));
      const textOf = (wanted) => sent.flatMap(([stream, text]) => (stream === wanted ? text : [])).join('');
      expect(got).toEqual({ 1: textOf(1), 2: textOf(2) });
    }),
    { seed: 1 },
  );
});
