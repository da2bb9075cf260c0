import { join } from 'node:path';
import { type BuildWorkbench, StepError } from '@perfbot/harness';
import { openWayOut } from '../fence/way-out.js';
import { removeTree } from '../folders.js';
import type { JobContext } from '../job-context.js';
import { FENCED } from '../settings.js';
import { tellsOfFullDisk, tellsOfMachine } from './machine-faults.js';

type Log = (line: string) => void;

/** What a build could reach beside its commit and its image. */
export interface Reach {
  mayHaveFetched: boolean;
  /** The repository's own commands ran, and may have fetched something or called a program of this machine. */
  hasOpenScripts: boolean;
}

/** Runs a build in `dir/work`, with the build network and the operator's mirrors. */
export async function runBuild<Result>(
  { sandbox, settings, openPlace }: JobContext,
  dir: string,
  { subject, log, params }: { subject: string; log: Log; params?: Record<string, string> },
  build: (workbench: BuildWorkbench) => Promise<Result>,
): Promise<{ result: Result; reach: Reach }> {
  await sandbox.grant(join(dir, 'work'));
  const isFenced = sandbox.kind === 'docker' && settings.buildNetwork === FENCED;
  const isWatched = isFenced || (sandbox.kind === 'docker' && settings.buildNetwork === 'none');
  const place = await openPlace(dir, 'home', isFenced ? 'none' : settings.buildNetwork);
  let [sign, fullDisk] = ['', ''];
  function watch(line: string): void {
    if (tellsOfMachine(line)) sign = line.slice(0, 300);
    if (tellsOfFullDisk(line)) fullDisk = sign;
    log(line);
  }
  try {
    const env = { ...params, PERFBOT_DATA: place.box.folders.data };
    const plain = place.workbench({ subject, seconds: settings.limits.buildSeconds, env, log: watch });
    const { workbench, requests, close } = await openWayOut(
      settings,
      plain,
      isFenced ? { folder: join(dir, 'home'), log } : null,
    );
    let hasOpenScripts = false;
    const runScript: BuildWorkbench['runScript'] = async (program) => {
      const before = requests();
      const answer = await workbench.run(program);
      hasOpenScripts ||= !isWatched || requests() > before;
      return answer;
    };
    const result = await build({ ...workbench, runScript }).finally(close);
    // A script can pass over a file that it could not write.
    if (fullDisk) throw new StepError(`${subject} met a full disk.`, fullDisk);
    return { result, reach: { mayHaveFetched: !isWatched || requests() > 0, hasOpenScripts } };
  } catch (error) {
    // The line that tells may lie outside the excerpt.
    if (!(error instanceof StepError) || !sign || tellsOfMachine(`${error.message}\n${error.excerpt}`)) throw error;
    throw new StepError(error.message, `${sign}\n…\n${error.excerpt}`, error.reason);
  } finally {
    await place.box.close();
    await removeTree(join(dir, 'home'));
  }
}

/** A full disk or an unreadable file costs the next job a build, and this job nothing. */
export async function keepBuild(
  { cache }: JobContext,
  key: string,
  dir: string,
  log: Log,
  note?: unknown,
): Promise<void> {
  const why = await cache.store(key, join(dir, 'work'), note).then(
    (isKept) => (isKept ? null : 'it is larger than the cache'),
    (error) => error.message,
  );
  if (why) log(`The build is not cached: ${why}`);
}
