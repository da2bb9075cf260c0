import { expect, test } from 'vitest';
import { isPublicAddress } from './download.js';

test('only addresses of the open internet are public', () => {
  const others = ['127.0.0.1', '10.1.2.3', '172.20.0.1', '192.168.1.1', '169.254.0.1', '100.64.0.1', '0.0.0.0'];
  const all = [...others, '::1', '::', 'fe80::1', 'fd00::1', '::ffff:10.0.0.1', '140.82.112.3', '2606:50c0::1'];
  expect(all.filter(isPublicAddress)).toEqual(['140.82.112.3', '2606:50c0::1']);
});
