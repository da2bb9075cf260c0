import { Redis, type RedisOptions } from 'ioredis';

export type Credentials = { username: string; password: string };

/** With no credentials. */
export const describeRedis = (address: string): string =>
  `Redis at ${address.replace(/\/\/.*@/, '//').replace(/\?.*/, '')}`;

/** `address` is a `redis://` or `rediss://` URL, or the path of a socket. Rejects unless the first try succeeds. */
export async function connect(
  address: string,
  options: Pick<RedisOptions, 'retryStrategy' | 'commandTimeout' | 'enableReadyCheck' | 'disableClientInfo'>,
  onLaterError: (error: Error) => void = () => {},
): Promise<Redis> {
  const redis = new Redis(address, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: null, ...options });
  let lastError: Error | null = null;
  const remember = (error: Error): void => {
    lastError ??= error;
  };
  redis.on('error', remember);
  try {
    await redis.connect();
  } catch (error) {
    redis.disconnect();
    const cause = lastError ?? (error as Error);
    throw new Error(`Can't connect to ${describeRedis(address)}: ${cause.message}`, { cause });
  }
  return redis.off('error', remember).on('error', onLaterError);
}

/** For a few commands that must not wait for a Redis that is away. */
export async function withRedis<T>(address: string, work: (redis: Redis) => Promise<T>): Promise<T> {
  const redis = await connect(address, { commandTimeout: 5000 });
  return work(redis).finally(() => redis.disconnect());
}

/** Redis has answered, and said no. */
export function isRefusal(error: unknown): boolean {
  return error instanceof Error && error.name === 'ReplyError';
}

export function optionsOf(address: string): RedisOptions {
  return new Redis(address, { lazyConnect: true }).options;
}

/** Built afresh from the place that `address` names, since its query may hold a password too. */
export function addressAt(address: string, db: number, credentials: Credentials | null): string {
  const { path, family } = optionsOf(address);
  if (path) return `${path}?${new URLSearchParams({ db: String(db), ...credentials })}`;
  const { protocol, host } = new URL(address);
  const user = credentials ? `${credentials.username}:${credentials.password}@` : '';
  return `${protocol}//${user}${host}/${db}${family ? `?family=${family}` : ''}`;
}

/** Rejects unless a Redis answers there. It may well refuse a stranger. */
export async function reachRedis(address: string): Promise<void> {
  await withRedis(addressAt(address, 0, null), async () => {}).catch((error: Error) => {
    if (!isRefusal(error.cause)) throw error;
  });
}
