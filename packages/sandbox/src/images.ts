import { createInterface } from 'node:readline';
import type Docker from 'dockerode';
import { tolerate } from './engine.js';
import { findLogin, type RegistryLogin, registryOf } from './registry-login.js';
import type { Image } from './sandbox.js';
import type { HostEnvironment } from './system/host-environment.js';

/** How registries word a refusal. The engine passes it on as text. */
const REFUSAL = /unauthorized|denied|authentication required|no basic auth|invalid username/i;

export interface PullOptions {
  /** Where to find the registries' logins. */
  env: HostEnvironment;
  log: (line: string) => void;
  signal: AbortSignal;
}

export async function ensureImage(docker: Docker, name: string, options: PullOptions): Promise<Image> {
  const present = await docker.getImage(name).inspect().catch(tolerate(404));
  const { Id: id, Architecture, Size: bytes } = present ?? (await pull(docker, name, options));
  const architecture = Architecture === 'amd64' ? 'x64' : Architecture;
  return { id, architecture, isEmulated: Architecture !== (await docker.version()).Arch, bytes, wasPulled: !present };
}

async function pull(docker: Docker, name: string, { env, log, signal }: PullOptions): Promise<Docker.ImageInspectInfo> {
  log(`Pulling the image ${name}`);
  const registry = registryOf(name);
  let advice = `If it is private, run \`docker login ${registry}\` as the user that runs perfbot.`;
  // A public image needs no login, so a broken one matters only once the registry refuses.
  const login = await findLogin(name, env, signal).catch((error: Error) => {
    advice = error.message;
    return null;
  });
  if (login) advice = `The saved login was sent. Check its rights, or run \`docker login ${registry}\` again.`;
  const pullAs = async (authconfig?: RegistryLogin): Promise<void> =>
    followPull(await docker.pull(name, { abortSignal: signal, authconfig }));
  try {
    await pullAs(login ?? undefined).catch((error: Error) => {
      if (!login || !REFUSAL.test(error.message)) throw error;
      // A registry refuses an outdated login even for a public image.
      return pullAs().catch(() => Promise.reject(error));
    });
    return await docker.getImage(name).inspect();
  } catch (error) {
    signal.throwIfAborted();
    const cause = (error as Error).message.trim();
    const failure = `The image ${name} is not on this machine, and pulling it failed: ${cause}`;
    throw new Error(REFUSAL.test(cause) ? `${failure}. ${advice}` : failure);
  }
}

/** A pull that fails midway has already answered 200, and tells of it in one of its lines. */
export async function followPull(progress: NodeJS.ReadableStream): Promise<void> {
  for await (const line of createInterface({ input: progress })) {
    // Docker has deprecated `error`, and older Podmans send nothing else.
    const { errorDetail, error } = JSON.parse(line || '{}');
    if (errorDetail || error) throw new Error(errorDetail?.message || error || 'the engine gave no reason');
  }
}
