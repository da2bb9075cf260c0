import { expect, test } from 'vitest';
import { parseConfig } from './parse-config.js';

const parse = (entry: string) => parseConfig(`suites:\n  s:\n    benchmarks:\n      - { name: api, ${entry} }`);
const withService = (keys: string): string => `service: { start: ./server, ${keys} }`;
const ONE = 'requests: { a: / }';

test('a request is a line or has keys, and a dependency is its command or has keys', () => {
  const requests = 'requests: { a: GET /a?b=1, b: /b, c: { method: POST, path: /c, body: 1, rate: 2.5 } }';
  const { suites } = parse(withService(`${requests}, dependencies: { db: ./db, mail: { start: ./mail, port: 25 } }`));
  expect(suites[0].benchmarks[0].service).toEqual({
    start: './server',
    requests: {
      a: { method: 'GET', path: '/a?b=1' },
      b: { path: '/b' },
      c: { method: 'POST', path: '/c', body: '1', rate: 2.5 },
    },
    dependencies: { db: { start: './db' }, mail: { start: './mail', port: 25 } },
  });
});

test.each([
  [`service: { ${ONE} }`, /service.start: /],
  [withService('requests: {}'), /requests: is empty/],
  [withService('requests: [GET /]'), /requests: expected names with values/],
  [
    withService('requests: { a: "GET http://localhost/" }'),
    /requests.a: expected a method and a path that starts with \//,
  ],
  [withService('requests: { a: "GET /a b" }'), /requests.a: expected a method and a path/],
  [withService('requests: { a: { url: /a } }'), /requests.a.url: unknown key. Write path/],
  [withService('requests: { a: { path: /, body: { b: 1 } } }'), /requests.a.body: expected text/],
  [withService('requests: { a: { path: /, headers: { b: "1\\r\\nc: 2" } } }'), /headers.b: expected one line/],
  [withService('requests: { a: { path: /, headers: { Content-Length: 1 } } }'), /follows from the body/],
  [withService(`${ONE}, ready: { path: /, headers: { Content-Length: 1 } }`), /follows from the body/],
  [withService(`${ONE}, port: 70000`), /port: expected a whole number from 1 to 65535/],
  [withService(`${ONE}, rate: 0`), /rate: expected a number of requests a second/],
  [withService(`${ONE}, concurency: 2`), /Did you mean concurrency/],
  [withService(`${ONE}, port: 80, dependencies: { db: { start: a, port: 80 } }`), /db.port: is used twice/],
  [withService(`${ONE}, dependencies: { a-b: a, a_b: b }`), /shares \$A_B_PORT/],
  [`${withService(ONE)}, run: make`, /run: doesn't go with service/],
  [`${withService(ONE)}, metrics: { p50: }`, /p50: is not one of a service's/],
  [`${withService(ONE)}, metrics: { time: { exact: true } }`, /exact: doesn't go with service/],
])('%s is refused with the reason', (entry, message) => {
  expect(parse(entry).brokenSuites[0].mistake).toMatch(message);
});
