import { requestByProxy } from '@perfbot/http';
import { ProviderError } from '../provider.js';
import { EC2Client } from './sdk.js';
import type { Ec2Settings } from './settings.js';

const SILENCE_MS = 30_000;

/** As the SDK hands it over, signed. */
interface SignedRequest {
  method: string;
  protocol: string;
  hostname: string;
  port?: number;
  path: string;
  query?: Record<string, string>;
  headers: Record<string, string>;
  body?: string;
}

/** Its credentials come from wherever AWS's tools look for them. Its requests go the way of all of perfbot's. */
export function clientFor({ region, endpoint }: Ec2Settings, signal: AbortSignal): EC2Client {
  async function handle({ protocol, hostname, port, path, query, method, headers, body }: SignedRequest) {
    const url = new URL(`${protocol}//${hostname}${port ? `:${port}` : ''}${path}`);
    url.search = new URLSearchParams(query).toString();
    const limits = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
    const answer = await requestByProxy(url.href, { method, headers, body, signal, ...limits });
    return { response: { statusCode: answer.statusCode, headers: answer.headers, body: answer.body } };
  }
  return new EC2Client({ region, endpoint: endpoint ?? undefined, requestHandler: { handle } });
}

const REASONS: [code: RegExp, ProviderError['reason']][] = [
  [/^(RequestLimitExceeded|RequestExpired|PendingVerification)$/, 'unavailable'],
  [
    /^(Insufficient\w*Capacity|InsufficientFreeAddressesInSubnet|UnfulfillableCapacity|SpotMaxPriceTooLow)$/,
    'capacity',
  ],
  [/(Limit|Count)Exceeded$/, 'quota'],
];

export function toProviderError(error: unknown): ProviderError {
  if (error instanceof ProviderError) return error;
  const { name, message, $metadata } = error as Error & { $metadata?: { httpStatusCode?: number } };
  const status = $metadata?.httpStatusCode;
  if (name === 'CredentialsProviderError')
    return new ProviderError('refused', `There are no credentials for AWS: ${message}`, name);
  if (status === undefined) return new ProviderError('unavailable', `EC2 did not answer: ${message}`);
  const reason = REASONS.find(([code]) => code.test(name))?.[1] ?? (status >= 400 && status < 500 ? 'refused' : null);
  const code = /^[\w.]{1,80}$/.test(name) && name !== 'Error' ? name : null;
  return new ProviderError(reason ?? 'unavailable', `EC2 answered ${code ?? status}: ${message}`, code);
}
