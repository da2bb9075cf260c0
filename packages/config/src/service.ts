// An entry's `service`: an HTTP server, and the requests to measure.

import { z } from 'zod';
import { count, flag, keys, type Mistake, matching, NAME, named, refusing, text } from './values.js';

/** What is measured of each request. */
export const SERVICE_METRICS = ['time', 'throughput', 'p99', 'cpu', 'memory'] as const;
export type ServiceMetric = (typeof SERVICE_METRICS)[number];

const MAX_REQUESTS = 50;
const MAX_DEPENDENCIES = 10;
const A_PATH = 'a path that starts with / and has no spaces or host';
const A_RATE = 'expected a number of requests a second, from 1 to 1000000';
const FRAMING = /^(content-length|transfer-encoding)$/i;
const HEADER_NAME = { pattern: /^(?!__proto__$)[\w!#$%&'*+.^`|~-]{1,200}$/, expected: "a header's name" };
const DEPENDENCY_NAME = {
  pattern: /^[A-Za-z][\w-]{0,63}$/,
  expected: 'a name of letters, digits, dashes and underscores, such as db',
};

const message = {
  method: matching(/^[A-Za-z]{1,20}$/, 'a method, such as POST')
    .describe('The default is GET.')
    .optional(),
  path: matching(/^\/[^\s\p{Cc}]*$/u, A_PATH).describe('The path, with any query.'),
  headers: named(matching(/^[^\r\n]*$/, 'one line'), HEADER_NAME, '{ content-type: application/json }')
    .describe('Headers, by name.')
    .optional(),
  body: text.describe('The body, as text.').optional(),
  status: count(200, 599).describe('The status of a right answer. By default it is any below 400.').optional(),
};

const load = {
  concurrency: count(1, 512)
    .describe('How many requests are under way at once. The default is 1, and at most 64 at a rate.')
    .optional(),
  rate: z
    .number(A_RATE)
    .min(1, A_RATE)
    .max(1e6, A_RATE)
    .describe('Requests a second, sent whether or not the earlier ones have been answered.')
    .optional(),
};

const fullRequest = keys({ ...message, ...load }, { url: 'Write path, with no host' });
export type ServiceRequest = z.infer<typeof fullRequest>;

const requestLine = z
  .string()
  .regex(/^([A-Za-z]{1,20} +)?\/[^\s\p{Cc}]*$/u, `expected a method and ${A_PATH}, as in GET /items`)
  .transform((line): ServiceRequest => {
    const [path = '', method] = line.split(/ +/).reverse();
    return { method, path };
  });

const A_REQUEST = 'expected a request, as in GET /items or { method: POST, path: /items }';

const port = count(1, 65_535).describe("The port, for a server that doesn't listen on $PORT.").optional();

const dependencySchema = keys({
  start: text.describe('The shell command that starts it.'),
  port,
  ready: text.describe('A command that succeeds once it is ready. By default its port is waited for.').optional(),
});

const shape = keys({
  start: text.describe('The shell command that starts the server.'),
  port,
  ready: z
    .union([requestLine, keys(message)], A_REQUEST)
    .describe(
      'A request that is repeated until it succeeds, in the form of those under `requests`. By default the port is waited for.',
    )
    .optional(),
  requests: named(z.union([requestLine, fullRequest], A_REQUEST), NAME, '{ list: GET /items }').describe(
    'What to measure, by name. Each is a line such as `GET /items`, or has the keys below. It may have its own `concurrency` and `rate`.',
  ),
  ...load,
  dependencies: named(
    z.union([text.transform((start) => ({ start })), dependencySchema], 'expected the command that starts it'),
    DEPENDENCY_NAME,
    '{ db: redis-server --port $PORT }',
  )
    .describe("Servers that start first, in order. One named `db` has its port in the others' $DB_PORT.")
    .optional(),
  exclusive: flag
    .describe("The two sides' servers can't be up at once, since they share a file or a database.")
    .optional(),
});

export type Dependency = z.infer<typeof dependencySchema>;
export type Service = Omit<z.infer<typeof shape>, 'dependencies'> & { dependencies?: Record<string, Dependency> };

/** The variable in which the other commands find a dependency's port. */
export const portVariableOf = (name: string): string => `${name.toUpperCase().replaceAll('-', '_')}_PORT`;

function* mistakesIn(service: Service): Generator<Mistake> {
  const requests = Object.entries(service.requests);
  const dependencies = Object.entries(service.dependencies ?? {});
  if (requests.length === 0) yield [['requests'], 'is empty. Add one, as in list: GET /items'];
  if (requests.length > MAX_REQUESTS) yield [['requests'], `has more than ${MAX_REQUESTS}. Split the service`];
  if (dependencies.length > MAX_DEPENDENCIES) yield [['dependencies'], `has more than ${MAX_DEPENDENCIES}`];
  const sent = requests.map(([name, request]): [string[], ServiceRequest | undefined] => [['requests', name], request]);
  for (const [path, request] of [...sent, [['ready'], service.ready] as const]) {
    for (const header of Object.keys(request?.headers ?? {}))
      if (FRAMING.test(header)) yield [[...path, 'headers', header], 'follows from the body. Remove it'];
  }
  const taken = new Set<number | string | undefined>([service.port]);
  for (const [name, dependency] of dependencies) {
    if (dependency.port && taken.has(dependency.port)) yield [['dependencies', name, 'port'], 'is used twice'];
    if (taken.has(portVariableOf(name))) yield [['dependencies', name], `shares $${portVariableOf(name)}. Rename it`];
    taken.add(dependency.port).add(portVariableOf(name));
  }
}

export const serviceSchema: z.ZodType<Service> = shape.check(refusing(mistakesIn));
