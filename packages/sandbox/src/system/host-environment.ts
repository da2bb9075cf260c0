import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { executable, withSlashes } from './paths.js';
import { IS_WINDOWS } from './system.js';

export type HostEnvironment = Record<string, string | undefined>;

const NETWORK =
  /^((https?|no|all)_proxy|SSL_CERT_(FILE|DIR)|CURL_CA_BUNDLE|GIT_SSL_CA(INFO|PATH)|NODE_EXTRA_CA_CERTS)$/i;
const USER = /^(HOME|USER|LOGNAME|LANG|LC_\w+|TZ|XDG_\w+_HOME)$/;
/** Programs find the system and each other by these. */
const OF_WINDOWS =
  /^(System(Root|Drive)|windir|ComSpec|PATHEXT|OS|USER(PROFILE|NAME|DOMAIN)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|ALLUSERSPROFILE|PUBLIC|ProgramData|(Common)?Program(Files.*|W6432)|PROCESSOR_\w+|NUMBER_OF_PROCESSORS|PSModulePath)$/i;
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

/** Windows ignores the case of a name, which a copy of `process.env` doesn't. Of two, the later wins. */
export function variableOf(env: HostEnvironment, name: string): string | undefined {
  return IS_WINDOWS
    ? Object.entries(env).findLast(([one]) => one.toUpperCase() === name.toUpperCase())?.[1]
    : env[name];
}

/** The folders on the path that have this program, with no link in them. */
export const foldersWith = (program: string, env: HostEnvironment): string[] =>
  (variableOf(env, 'PATH') ?? '')
    .split(delimiter)
    .map((folder) => folder && join(folder, executable(program)))
    .filter((file) => existsSync(file))
    .map((file) => withSlashes(dirname(realpathSync(file))));

/** Where this user's programs keep what they can make again. */
export const userCacheDir = (env: HostEnvironment): string =>
  env.XDG_CACHE_HOME || (IS_WINDOWS && variableOf(env, 'LOCALAPPDATA')) || join(homedir(), '.cache');

/** Proxies and certificates: what a program needs to get out of this machine. */
export function networkVariables(env: HostEnvironment): Record<string, string> {
  return pick(env, [NETWORK]);
}

/** The least with which a program starts. It has no home, and so none of the user's settings or credentials. */
export function bareVariables(env: HostEnvironment): HostEnvironment {
  // On Windows, Node adds USERPROFILE to any environment, and git takes that unless HOME is set.
  return { PATH: variableOf(env, 'PATH'), ...(IS_WINDOWS && { HOME: variableOf(env, 'SystemRoot') }) };
}

/** What a plain process inherits: enough to find its toolchain, and none of the worker's secrets. */
export function toolchainVariables(env: HostEnvironment, ofLanguages: RegExp[]): Record<string, string> {
  // `npm start` puts perfbot's own tools on the path, where they would stand in for a repository's missing ones.
  const path = (variableOf(env, 'PATH') ?? '')
    .split(delimiter)
    .filter((folder) => !/node_modules[\\/]\.bin$/.test(folder));
  // Perfbot's own Node is the default. Its folder goes no further forward than that needs, or it would hide other compilers.
  const firstNode = path.findIndex((folder) => existsSync(join(folder, executable('node'))));
  path.splice(firstNode < 0 ? path.length : firstNode, 0, dirname(process.execPath));
  const patterns = [USER, VERSION_MANAGERS, ...ofLanguages, ...(IS_WINDOWS ? [OF_WINDOWS] : [])];
  return { ...pick(env, patterns), PATH: path.join(delimiter) };
}
