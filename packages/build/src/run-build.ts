import { join } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { BUILD_VARIABLES, type BuildSandbox } from '@perfbot/harnesses';
import { type JobSandboxes, type Program, removeTree, type StepSandbox } from '@perfbot/sandbox';
import { tellsOfFullDisk, tellsOfMachine } from './machine-faults.js';
import { connectBuild, type NetworkSettings, PROXIED } from './network/build-network.js';
import type { Toolchain } from './toolchains/installations.js';

export interface BuildStep {
  /** Its `work` is built in. */
  dir: string;
  toolchain: Toolchain;
  subject: string;
  log: (line: string) => void;
  params?: Record<string, string>;
  /** The request's. */
  variables?: Record<string, string>;
}

/** What a build could reach beside its commit and its image. */
export interface Reach {
  mayHaveFetched: boolean;
  /** The repository's own commands ran, and may have fetched something or called a program of this machine. */
  hasOpenScripts: boolean;
}

/** Runs a build in a sandbox of its own, with the build network and the operator's mirrors. */
export async function runBuild<Result>(
  sandboxes: JobSandboxes,
  network: NetworkSettings,
  { dir, toolchain, subject, log, params, variables }: BuildStep,
  build: (sandbox: Omit<BuildSandbox, 'install'>) => Promise<Result>,
): Promise<{ result: Result; reach: Reach }> {
  const isProxied = sandboxes.areContainers && network.buildNetwork === PROXIED;
  const isWatched = isProxied || (sandboxes.areContainers && network.buildNetwork === 'none');
  let [sign, fullDisk] = ['', ''];
  function watch(line: string): void {
    if (tellsOfMachine(line)) sign = line.slice(0, 300);
    if (tellsOfFullDisk(line)) fullDisk = sign;
    log(line);
  }
  const buildNetwork = isProxied ? 'none' : network.buildNetwork;
  const opened = await sandboxes.open({ dir, environment: toolchain, log: watch, buildNetwork });
  try {
    const plain = opened.forStep({
      subject,
      env: { ...BUILD_VARIABLES, ...params, PERFBOT_DATA: opened.folders.data },
    });
    const proxy = isProxied ? { folder: join(dir, 'home'), log } : null;
    const { sandbox: connected, requests, close } = await connectBuild(network, plain, proxy);
    const withVariables = ({ command, env }: Program): Program => ({ command, env: { ...variables, ...env } });
    const sandbox: StepSandbox = {
      ...connected,
      run: (program) => connected.run(withVariables(program)),
      call: (called, program) => connected.call(called, withVariables(program)),
    };
    let hasOpenScripts = false;
    const runScript: BuildSandbox['runScript'] = async (program) => {
      const before = requests();
      const answer = await sandbox.run(program);
      hasOpenScripts ||= !isWatched || requests() > before;
      return answer;
    };
    const result = await build({ ...sandbox, runScript, inspect: connected.run, files: opened.files }).finally(close);
    // A script can pass over a file that it could not write.
    if (fullDisk) throw new StepError(`${subject} met a full disk.`, fullDisk);
    return { result, reach: { mayHaveFetched: !isWatched || requests() > 0, hasOpenScripts } };
  } catch (error) {
    // The line that tells may lie outside the excerpt.
    if (!(error instanceof StepError) || !sign || tellsOfMachine(`${error.message}\n${error.excerpt}`)) throw error;
    throw new StepError(error.message, `${sign}\n…\n${error.excerpt}`, error.reason);
  } finally {
    await opened.close();
    await removeTree(join(dir, 'home'));
  }
}
