// An engine keeps no logins: whoever asks for a pull sends one. These are the ones that `docker login` and `podman login` saved.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import type { HostEnvironment } from './system/host-environment.js';

/** As the engine takes it. */
export type RegistryLogin = { serveraddress: string } & (
  | { username: string; password: string }
  | { identitytoken: string }
);

const HUB = 'docker.io';
const HUB_ALIASES = /^(index|registry-1)\.docker\.io(?=\/|$)/;
/** What Docker files its Hub under. */
const HUB_ADDRESS = 'https://index.docker.io/v1/';
/** A helper may be waiting for a passphrase that nobody will type. */
const HELPER_MS = 30_000;

const text = z.string().nullish();
const entrySchema = z.object({ auth: text, username: text, password: text, identitytoken: text });
const fileSchema = z.object({
  auths: z.record(z.string(), entrySchema).nullish(),
  credHelpers: z.record(z.string(), z.string()).nullish(),
  credsStore: text,
});
const helperAnswerSchema = z.object({ Username: z.string(), Secret: z.string() });

/** The login for an image's registry, from the first file that has one. Rejects only where none has, and one is broken. */
export async function findLogin(
  image: string,
  env: HostEnvironment,
  signal: AbortSignal,
): Promise<RegistryLogin | null> {
  let firstError: Error | undefined;
  for (const path of loginFiles(env)) {
    try {
      const login = await loginIn(path, image, env, signal);
      if (login) return login;
    } catch (error) {
      firstError ??= new Error(`Can't use the logins in ${path}: ${(error as Error).message}`);
    }
  }
  if (firstError) throw firstError;
  return null;
}

/** The first part of a name is a registry only where it looks like a host. */
export function registryOf(image: string): string {
  return repositoryOf(image).replace(/\/.*/, '');
}

function repositoryOf(image: string): string {
  const name = image.replace(/@.*/, '').replace(/:[^/]*$/, '');
  const hasHost = /^(localhost|[^/]*[.:A-Z][^/]*)\//.test(name);
  return (hasHost ? name.replace(HUB_ALIASES, HUB) : `${HUB}/${name}`).replace(/^docker\.io\/(?=[^/]+$)/, '$&library/');
}

function loginFiles(env: HostEnvironment): string[] {
  const home = env.HOME || homedir();
  const docker = join(env.DOCKER_CONFIG || join(home, '.docker'), 'config.json');
  if (env.REGISTRY_AUTH_FILE) return [env.REGISTRY_AUTH_FILE, docker];
  const ofRoot = process.getuid?.() === 0 ? ['/run/containers/0'] : [];
  const untilReboot = env.XDG_RUNTIME_DIR ? [join(env.XDG_RUNTIME_DIR, 'containers')] : ofRoot;
  const lasting = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'containers');
  return [docker, ...[...untilReboot, lasting].map((folder) => join(folder, 'auth.json'))];
}

async function loginIn(
  path: string,
  image: string,
  env: HostEnvironment,
  signal: AbortSignal,
): Promise<RegistryLogin | null> {
  const bytes = await readFile(path).catch((error) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)));
  const { auths, credHelpers, credsStore } = parse(new TextDecoder().decode(bytes).trim() || '{}', fileSchema, 'it');
  const registry = registryOf(image);
  const serveraddress = registry === HUB ? HUB_ADDRESS : registry;
  const helper = closest(credHelpers, image) ?? credsStore;
  if (helper) return askHelper(`docker-credential-${helper}`, serveraddress, env, signal);

  const entry = closest(auths, image) ?? {};
  if (entry.identitytoken) return { serveraddress, identitytoken: entry.identitytoken };
  const pair = entry.auth ? /^([^:]+):(.*)$/s.exec(Buffer.from(entry.auth, 'base64').toString()) : undefined;
  if (pair === null) throw new Error(`the \`auth\` of ${registry} is not USER:PASSWORD in base64.`);
  const [username, password] = pair?.slice(1) ?? [entry.username, entry.password];
  return username && password ? { serveraddress, username, password } : null;
}

/** A key is a registry, its URL or, with Podman, a namespace in it. The longest that holds the image wins. */
function closest<Value>(entries: Record<string, Value> | null | undefined, image: string): Value | undefined {
  const scopeOf = (key: string): string =>
    key
      .replace(/^https?:\/\/([^/]*).*/, '$1')
      .replace(/\/$/, '')
      .replace(HUB_ALIASES, HUB);
  return Object.entries(entries ?? {})
    .filter(([key]) => `${repositoryOf(image)}/`.startsWith(`${scopeOf(key)}/`))
    .sort(([a], [b]) => scopeOf(b).length - scopeOf(a).length || a.length - b.length)[0]?.[1];
}

/** https://github.com/docker/docker-credential-helpers#development */
async function askHelper(
  program: string,
  serveraddress: string,
  env: HostEnvironment,
  signal: AbortSignal,
): Promise<RegistryLogin | null> {
  const asked = promisify(execFile)(program, ['get'], { env, signal, timeout: HELPER_MS });
  asked.child.stdin?.on('error', () => {}).end(serveraddress);
  const answer = await asked.catch(({ code, killed, stdout }) => {
    if (stdout?.includes('credentials not found')) return null;
    if (code === 'ENOENT') throw new Error(`${program} is not on the PATH.`);
    // What it printed is left out, since a job's log may be public.
    throw new Error(`\`${program} get\` ${killed ? 'gave no answer' : 'failed'} for ${serveraddress}.`);
  });
  if (!answer) return null;
  const { Username: username, Secret: secret } = parse(answer.stdout, helperAnswerSchema, `the answer of ${program}`);
  if (!secret) return null;
  return username === '<token>'
    ? { serveraddress, identitytoken: secret }
    : { serveraddress, username, password: secret };
}

/** The parser's own message would quote the text, with its passwords. */
function parse<Shape>(json: string, schema: z.ZodType<Shape>, subject: string): Shape {
  try {
    return schema.parse(JSON.parse(json));
  } catch (error) {
    const field = error instanceof z.ZodError ? error.issues[0]?.path.join('.') : null;
    throw new Error(field ? `${subject} has no valid \`${field}\`.` : `${subject} is not a JSON object.`);
  }
}
