import { type BuildPlan, isRejection, type RunnerBuilds } from '@perfbot/build';
import type { Plan } from '@perfbot/config';
import { caughtFailure, type Failure } from '@perfbot/contracts';
import type { JobLog } from '../job-log.js';
import type { Notes } from '../notes.js';
import { ownFilesWarning } from '../trials/own-files.js';
import type { SideBuild } from './build-sides.js';
import { compileAlike } from './compile-alike.js';
import { type ListedSide, listSide } from './list-side.js';
import { isFailure, isIn } from './plan-sides.js';

interface ListedSides extends Notes {
  listed: (ListedSide | Failure | null)[];
}

/** Lists every side's benchmarks. One that turns down the last one's benchmark files is built again with its own. */
export async function listSides(
  built: (SideBuild | Failure | null)[],
  plan: Plan,
  runners: RunnerBuilds,
  log: JobLog,
): Promise<ListedSides> {
  const list = (build: BuildPlan): Promise<ListedSide | Failure> =>
    listSide(build, plan, runners, log).catch(caughtFailure);
  for (const one of built.filter(isIn)) await runners.provide(one.plan.toolchain);

  const listed: ListedSides['listed'] = [];
  for (let first = 0; first < built.length; first += 2)
    listed.push(
      ...(await settleAll(built.slice(first, first + 2).map(async (one) => (isIn(one) ? list(one.plan) : one)))),
    );

  const { warnings = [] } = await compileAlike(listed.filter(isIn));
  const notes: Required<Pick<Notes, 'warnings' | 'unsharedFiles'>> = { warnings, unsharedFiles: [] };
  for (const [index, one] of built.entries()) {
    if (!isIn(one) || !isIn(listed.at(-1))) continue;
    const { own } = one;
    let { rejected } = one;
    const first = listed[index];
    let withOwn: Promise<ListedSide | Failure> | undefined;
    async function listOwn(): Promise<ListedSide | Failure | undefined> {
      withOwn ??= own?.build().then(list, caughtFailure);
      return withOwn;
    }
    if (own && isIn(first))
      first.withOwnFiles = () => listOwn().then((again) => (isIn(again) ? { ...again, hasOwnFiles: true } : null));
    else if (own && isFailure(first) && isRejection(first))
      [listed[index], rejected] = [(await listOwn()) ?? first, own.paths];
    const last = listed[index];
    if (rejected.length === 0 || !isIn(last)) continue;
    last.hasOwnFiles = true;
    notes.warnings.push(ownFilesWarning(one.plan.side, rejected));
    notes.unsharedFiles.push(...rejected);
  }
  return { listed, ...notes };
}

/** Waits for all even when one rejects, so that nothing still runs while the job is cleared away. */
async function settleAll<Value>(work: Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
