import { join } from 'node:path';
import type { Failure, Report, Side } from '@perfbot/results';
import { buildSide, type Layer } from './building/build-side.js';
import { type JobContext, JobFailure } from './job-context.js';
import { type Stage, setStage } from './stage.js';
import { findSharedFiles, noteOwnFiles } from './suite/shared-files.js';

/** Paths of one length, since even that can shift a program's memory, and so its speed. */
export const sideDir = ({ dir }: JobContext, index: number): string => join(dir, String(index).padStart(3, '0'));

const OWN_FILES_OFFSET = 500;

export const isStage = (one: Stage | Failure | null | undefined): one is Stage => Boolean(one && 'launcher' in one);

/** Builds and stages each side. Null is for one that was left out because nothing remained to compare it with. */
export async function stageSides(
  context: JobContext,
  layers: Layer[],
  report: Report,
): Promise<(Stage | Failure | null)[]> {
  const { sides } = context.job.request;
  const shared = await findSharedFiles(context, (index) => sideDir(context, index), report);
  if (report.suite) report.suite.sharedFiles = [...new Set(shared.flatMap((files) => files?.paths ?? []))];

  const failures: (Failure | null)[] = [];
  for (const [index, side] of sides.entries()) {
    const all = [...layers, shared[index] ?? []].flat();
    failures.push(await buildSide(context, side, sideDir(context, index), all).then(() => null, failureOf));
  }
  const isLost = (index: number): boolean => Boolean(failures[index] && (!shared[index] || failures.at(-1)));
  if (isLost(0) || (sides.length > 1 && sides.slice(1).every((_, index) => isLost(index + 1)))) return failures;

  const staged: (Stage | Failure)[] = [];
  for (let first = 0; first < sides.length; first += 2) {
    const stageAt = async (side: Side, index: number): Promise<Stage | Failure> =>
      failures[index] ?? setStage(context, side, sideDir(context, index)).catch(failureOf);
    staged.push(
      ...(await settleAll(sides.slice(first, first + 2).map((side, offset) => stageAt(side, first + offset)))),
    );
  }

  for (const [index, side] of sides.entries()) {
    const [files, one] = [shared[index], staged[index]];
    if (!files || !isStage(staged.at(-1))) continue;
    let own: Promise<Stage | Failure> | undefined;
    const stageOwn = (): Promise<Stage | Failure> => {
      const dir = sideDir(context, OWN_FILES_OFFSET + index);
      own ??= buildSide(context, side, dir, layers)
        .then(() => setStage(context, side, dir))
        .catch(failureOf);
      return own;
    };
    if (isStage(one)) one.withOwnFiles = () => stageOwn().then((stage) => (isStage(stage) ? stage : null));
    else {
      staged[index] = await stageOwn();
      if (isStage(staged[index])) noteOwnFiles(report, side, files.paths);
    }
  }
  return staged;
}

function failureOf(error: unknown): Failure {
  if (error instanceof JobFailure) return error.failure;
  throw error;
}

/** Waits for all even when one rejects, so that nothing still runs while the job is cleared away. */
async function settleAll<Value>(work: Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
