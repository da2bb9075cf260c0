import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { StepError } from '@perfbot/contracts';
import { bareVariables, excerptOf, type HostEnvironment, networkVariables } from '@perfbot/sandbox';

export interface GitSource {
  /** Names the repository in the build cache, such as `owner/name`. */
  id: string;
  /** An HTTP address, or a local folder. */
  url: string;
  /** Asked for at each fetch, and never when the builds are cached. It is empty where none is needed. */
  token?: () => Promise<string>;
  /** The server that takes that token in the forge's place, and serves `OWNER/NAME.git` below this address. */
  relay?: string;
  /** For a local folder: a repository that has its history, and these commits of its uncommitted files. */
  snapshot?: { url: string; commits: string[] };
}

export type Git = (dir: string, ...args: string[]) => Promise<string>;

export const isRemote = (url: string): boolean => /^https?:\/\//.test(url);

const SETTINGS: [string, string][] = [
  ['core.hooksPath', '/dev/null'],
  ['core.autocrlf', 'false'],
  ['core.longpaths', 'true'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
  // LFS files are put in place afterwards, also where the user's own settings name a git-lfs that is gone.
  ['filter.lfs.process', ''],
  ['filter.lfs.smudge', ''],
  ['filter.lfs.clean', ''],
  ['filter.lfs.required', 'false'],
  // Gives up on a server that has gone quiet.
  ['http.lowSpeedLimit', '1'],
  ['http.lowSpeedTime', '120'],
];

/** Where the token fetches that repository from. */
export const relayed = ({ relay }: GitSource, url: string): string =>
  relay ? [relay, ...url.split('/').slice(-2)].join('/') : url;

export async function authorizationOf(source: GitSource): Promise<string | null> {
  const token = await source.token?.();
  return token ? `Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}` : null;
}

/**
 * Git for one source. The token travels in the environment: never in an argument, an address or a file. It goes only to
 * the repository `tokenFor`, since it may read others, which a stranger's submodule could name.
 */
export async function gitFor(
  source: GitSource,
  hostEnv: HostEnvironment,
  signal: AbortSignal,
  tokenFor = source.url,
): Promise<Git> {
  const settings = [...SETTINGS];
  const authorization = await authorizationOf(source);
  const from = relayed(source, tokenFor);
  if (authorization) settings.push([`http.${from}.extraHeader`, `Authorization: ${authorization}`]);
  if (from !== tokenFor) settings.push([`url.${from}.insteadOf`, tokenFor]);
  // A stranger's submodule must not be fetched with the operator's own credentials. A local user's may.
  const identity = isRemote(source.url)
    ? { GIT_CONFIG_NOSYSTEM: '1', GIT_ALLOW_PROTOCOL: 'http:https' }
    : { HOME: hostEnv.HOME, SSH_AUTH_SOCK: hostEnv.SSH_AUTH_SOCK, GIT_ALLOW_PROTOCOL: 'file:http:https:ssh:git' };
  const env = {
    ...networkVariables(hostEnv),
    ...bareVariables(hostEnv),
    ...identity,
    GIT_TERMINAL_PROMPT: '0',
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(settings.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
    ...Object.fromEntries(settings.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
  };
  return async (cwd, ...args) => {
    try {
      return (await promisify(execFile)('git', args, { cwd, env, signal, maxBuffer: 256 * 1024 ** 2 })).stdout;
    } catch (error) {
      if (signal.reason?.name === 'TimeoutError')
        throw new StepError(`git ${args[0]} did not finish within the time limit.`, '', 'time');
      signal.throwIfAborted();
      const { stderr, message, signal: ending } = error as { stderr?: string; message: string; signal?: string };
      throw new StepError(
        `git ${args[0]} ${ending ? `was ended by ${ending}` : 'failed'}.`,
        excerptOf(stderr || message),
      );
    }
  };
}
