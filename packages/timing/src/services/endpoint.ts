import type { Benchmark, Service, ServiceRequest } from '@perfbot/config';

/** As many as a fixed rate may use, where the entry doesn't say. */
const CONNECTIONS_AT_A_RATE = 64;

/** One request of a service, with the service's own settings filled in. */
export interface Endpoint {
  /** What its rows are called. */
  name: string;
  benchmark: Benchmark;
  service: Service;
  request: ServiceRequest;
  connections: number;
  /** Requests a second, or 0 for a fixed concurrency. */
  rate: number;
}

export function endpointsOf(benchmark: Benchmark): Endpoint[] {
  const { service } = benchmark;
  if (!service) return [];
  return Object.entries(service.requests).map(([key, request]) => {
    const rate = request.rate ?? service.rate ?? 0;
    const connections = request.concurrency ?? service.concurrency ?? (rate ? CONNECTIONS_AT_A_RATE : 1);
    return { name: `${benchmark.name}/${key}`, benchmark, service, request, connections, rate };
  });
}

export const requestLineOf = ({ method = 'GET', path }: ServiceRequest): string => `${method.toUpperCase()} ${path}`;

/** The request as it is sent. */
export function bytesOf(request: ServiceRequest, port: number): Buffer {
  const { headers = {}, body } = request;
  const line = requestLineOf(request).replace(/[^ -~]+/g, (text) =>
    Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
  const own = new Set(Object.keys(headers).map((name) => name.toLowerCase()));
  const usual = Object.entries({ Host: `localhost:${port}`, 'User-Agent': 'perfbot', Accept: '*/*' });
  const hasLength = body !== undefined || /^(POST|PUT|PATCH) /.test(line);
  const all = [
    ...usual.filter(([name]) => !own.has(name.toLowerCase())),
    ...Object.entries(headers),
    ...(hasLength ? [['Content-Length', Buffer.byteLength(body ?? '')]] : []),
  ];
  return Buffer.from(
    `${line} HTTP/1.1\r\n${all.map((header) => `${header.join(': ')}\r\n`).join('')}\r\n${body ?? ''}`,
  );
}
