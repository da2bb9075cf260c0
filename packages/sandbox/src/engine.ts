import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import type Docker from 'dockerode';
import type { EngineWatch } from './sandbox.js';

const ANSWER_MS = 5000;

async function client(socket: string, options: Docker.DockerOptions): Promise<Docker> {
  // Loaded on demand: it is slow to load, and plain processes don't need it.
  const { default: Client } = await import('dockerode');
  // Without `host: undefined`, DOCKER_HOST would win over the socket.
  return new Client({ socketPath: socket, host: undefined, ...options });
}

/** A client that speaks the engine's own API version. */
export async function connect(socket: string): Promise<Docker> {
  try {
    const { ApiVersion } = await (await client(socket, { timeout: ANSWER_MS })).version();
    return await client(socket, { version: `v${ApiVersion}` });
  } catch (error) {
    throw new Error(`No container engine answers at ${socket}: ${(error as Error).message}`);
  }
}

/** A ping, since Podman asks the package manager before it gives its version. */
export async function engineAnswers(socket: string): Promise<boolean> {
  if (!existsSync(socket)) return false;
  return (await client(socket, { timeout: ANSWER_MS })).ping().then(
    () => true,
    () => false,
  );
}

/** For `.catch`: lets these HTTP statuses of the engine pass. */
export function tolerate(...statuses: number[]): (error: { statusCode?: number }) => null {
  return (error) => {
    if (!statuses.includes(error.statusCode ?? 0)) throw error;
    return null;
  };
}

/** An engine that restarts breaks off its stream of events, though it may answer again by the time that we ask. */
export async function watchEngine(docker: Docker, socket: string): Promise<EngineWatch> {
  await connect(socket);
  const events = (await docker.getEvents({ filters: { type: ['daemon'] } })) as Readable;
  events.on('error', () => {}).resume();
  return { isUnbroken: async () => (await engineAnswers(socket)) && !events.closed, close: () => events.destroy() };
}
