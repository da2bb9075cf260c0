import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { followPull } from './images.js';

test.each([
  [{ errorDetail: { message: 'unexpected EOF' } }],
  [{ error: 'unexpected EOF' }],
  [{ errorDetail: { code: 1 }, error: 'unexpected EOF' }],
])('a pull that ends in %j has failed', async (last) => {
  const progress = Readable.from(['{"status":"Downl', 'oading"}\r\n\r\n', JSON.stringify(last)]);
  await expect(followPull(progress)).rejects.toThrow('unexpected EOF');
});

test('a pull whose stream breaks has failed', async () => {
  const progress = new Readable({ read: () => progress.destroy(new Error('aborted')) });
  await expect(followPull(progress)).rejects.toThrow('aborted');
});
