import { expect, test } from 'vitest';
import { refusalOf } from './addresses.js';

const rules = { named: ['mirror.corp', 'cache.corp:8081'], own: ['127.0.0.1', '140.82.112.9', 'fe80::1%eth0'] };
const refusal = (addresses, host = 'example.org', port = 443) => refusalOf({ host, port, addresses }, rules);

test.each([
  ...['127.0.0.1', '127.9.9.9', '0.0.0.0', '10.1.2.3', '172.20.0.1', '192.168.1.1', '169.254.0.1', '100.64.0.1'],
  ...['224.0.0.1', '255.255.255.255', '198.18.0.1', '::1', '::', 'fe80::1', 'fd00::1', '::ffff:10.0.0.1'],
  ...['64:ff9b::a00:1', '2002:a00:1::'],
])('%s is private, also beside a public address', (address) => {
  expect([refusal([address]), refusal(['140.82.112.3', address])]).toEqual(Array(2).fill('is a private address'));
});

test('the open internet may be reached on the ports of the web', () => {
  expect([refusal(['140.82.112.3', '2606:50c0::1']), refusal(['140.82.112.3'], 'a.org', 80)]).toEqual([null, null]);
  expect(refusal(['140.82.112.3'], 'a.org', 6379)).toBe('is not open on port 6379');
});

test("the machine's own public address is closed, however it is written", () => {
  for (const address of ['140.82.112.9', '::ffff:140.82.112.9']) expect(refusal([address])).toMatch('own machine');
});

test('an exception holds for its host alone, and for its port if it names one', () => {
  const isOpen = (host, port) => refusal(['10.0.0.5'], host, port) === null;
  expect([isOpen('mirror.corp', 22), isOpen('cache.corp', 8081)]).toEqual([true, true]);
  expect([isOpen('cache.corp', 6379), isOpen('x.mirror.corp', 443), isOpen('10.0.0.5', 443)]).not.toContain(true);
});
