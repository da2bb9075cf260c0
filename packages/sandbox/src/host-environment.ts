import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export type HostEnvironment = Record<string, string | undefined>;

const NETWORK =
  /^((https?|no|all)_proxy|SSL_CERT_(FILE|DIR)|CURL_CA_BUNDLE|GIT_SSL_CA(INFO|PATH)|NODE_EXTRA_CA_CERTS)$/i;
const USER = /^(HOME|USER|LOGNAME|LANG|LC_\w+|TZ|XDG_\w+_HOME)$/;
const VERSION_MANAGERS = /^((ASDF|MISE)_\w+|RUNNER_TOOL_CACHE)$/i;
const SECRET = /token|secret|password|credential|key/i;

function pick(env: HostEnvironment, patterns: RegExp[]): Record<string, string> {
  const picked: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (value !== undefined && !SECRET.test(name) && patterns.some((pattern) => pattern.test(name)))
      picked[name] = value;
  }
  return picked;
}

/** Proxies and certificates: what a program needs to get out of this machine. */
export function networkVariables(env: HostEnvironment): Record<string, string> {
  return pick(env, [NETWORK]);
}

/** What a plain process inherits: enough to find its toolchain, and none of the worker's secrets. */
export function toolchainVariables(env: HostEnvironment, ofLanguages: RegExp[]): Record<string, string> {
  // `npm start` puts perfbot's own tools on the path, where they would stand in for a repository's missing ones.
  const path = (env.PATH ?? '').split(delimiter).filter((folder) => !/node_modules[\\/]\.bin$/.test(folder));
  // Perfbot's own Node is the default. Its folder goes no further forward than that needs, or it would hide other compilers.
  const firstNode = path.findIndex((folder) => existsSync(join(folder, 'node')));
  path.splice(firstNode < 0 ? path.length : firstNode, 0, dirname(process.execPath));
  return { ...pick(env, [USER, VERSION_MANAGERS, ...ofLanguages]), PATH: path.join(delimiter) };
}
