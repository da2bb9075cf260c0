import { join } from 'node:path';
import type { Failure, Report } from '@perfbot/results';
import type { BuildPlan, Layer } from './building/build-side.js';
import { JobBuilds } from './building/job-builds.js';
import { prepareKit } from './building/kit.js';
import { isRejection } from './building/machine-faults.js';
import { failureOf, type JobContext, JobFailure } from './job-context.js';
import { type Stage, setStage } from './stage.js';
import { findSharedFiles, noteOwnFiles } from './suite/shared-files.js';
import { provideToolchains } from './toolchains/provide-toolchains.js';
import { judgePins, type SideToolchain } from './toolchains/unmet-pins.js';

/** Paths of one length, since even that can shift a program's memory, and so its speed. */
export const sideDir = ({ dir }: JobContext, index: number): string => join(dir, String(index).padStart(3, '0'));

const OWN_FILES_OFFSET = 500;

export const isStage = (one: Stage | Failure | null | undefined): one is Stage => Boolean(one && 'launcher' in one);

/** A side on its way to being staged. */
interface PlannedSide {
  toolchain: SideToolchain;
  plan: BuildPlan;
  /** While it has another commit's benchmark files: those, and how to build it with its own. */
  own: { paths: string[]; plan: BuildPlan } | null;
  /** The shared files that it has turned down. */
  rejected: string[];
}

/** Each side, or why it is out. */
type Sides = (PlannedSide | Failure)[];

const isPlanned = (one: PlannedSide | Failure | undefined): one is PlannedSide => Boolean(one && 'plan' in one);

/** Builds and stages each side. Null is for one that was left out because nothing remained to compare it with. */
export async function stageSides(
  context: JobContext,
  layers: Layer[],
  report: Report,
): Promise<(Stage | Failure | null)[]> {
  const sides = await planSides(context, layers, report);
  const hasComparison = (): boolean => isPlanned(sides[0]) && (sides.length === 1 || sides.slice(1).some(isPlanned));
  const failures = (): (Failure | null)[] => sides.map((one) => (isPlanned(one) ? null : one));
  dropUnmetPins(context, sides);
  if (!hasComparison()) return failures();

  const builds = new JobBuilds(
    sides.filter(isPlanned).map(({ plan }) => plan),
    context.isSecondStart,
  );
  await buildSides(sides, builds);
  report.warnings.push(...dropUnmetPins(context, sides));
  if (!hasComparison()) return failures();
  for (const { plan } of sides.filter(isPlanned)) await prepareKit(plan.context);

  const staged: (Stage | Failure)[] = [];
  for (let first = 0; first < sides.length; first += 2)
    staged.push(
      ...(await settleAll(sides.slice(first, first + 2).map(async (one) => (isPlanned(one) ? stage(one.plan) : one)))),
    );

  for (const [index, one] of sides.entries()) {
    if (!isPlanned(one) || !isStage(staged.at(-1))) continue;
    const { plan, own } = one;
    const first = staged[index];
    let ownStage: Promise<Stage | Failure> | undefined;
    const stageOwn = (ownPlan: BuildPlan): Promise<Stage | Failure> => {
      ownStage ??= builds
        .provideLater(ownPlan, plan)
        .then(() => builds.save())
        .then(() => stage(ownPlan), failureOf);
      return ownStage;
    };
    if (own && isStage(first)) first.withOwnFiles = () => stageOwn(own.plan).then((one) => (isStage(one) ? one : null));
    else if (own && first && !isStage(first) && isRejection(first)) {
      staged[index] = await stageOwn(own.plan);
      one.rejected = own.paths;
    }
    if (one.rejected.length > 0 && isStage(staged[index])) noteOwnFiles(report, plan.side, one.rejected);
  }
  return staged;
}

async function planSides(context: JobContext, layers: Layer[], report: Report): Promise<Sides> {
  const toolchains = await provideToolchains(context, (index) => sideDir(context, index));
  const shared = await findSharedFiles(context, (index) => sideDir(context, index), report);
  if (report.suite) report.suite.sharedFiles = [...new Set(shared.flatMap((files) => files?.paths ?? []))];

  return toolchains.map((toolchain, index) => {
    if (!('toolchain' in toolchain)) return toolchain;
    const { side, image } = toolchain;
    // Without both commits, it is unknown which of the benchmark's files differ.
    const unfetched = context.failedFetches.get(side.commit);
    if (unfetched) return new JobFailure('fetch', [side], unfetched).failure;
    if (image && index === toolchains.length - 1)
      Object.assign(report.machine, { image, imageId: toolchain.toolchain.imageId });
    const plain = { context: context.using(toolchain.toolchain), side, dir: sideDir(context, index), layers };
    const files = shared[index];
    return {
      toolchain,
      plan: files ? { ...plain, layers: [...layers, files] } : plain,
      own: files ? { paths: files.paths, plan: { ...plain, dir: sideDir(context, OWN_FILES_OFFSET + index) } } : null,
      rejected: [],
    };
  });
}

/** Takes out each head that can't be compared with the base as the two are pinned. Returns the others' warnings. */
function dropUnmetPins(context: JobContext, sides: Sides): string[] {
  const [base] = sides;
  const warnings: string[] = [];
  for (const [index, head] of sides.entries()) {
    if (!isPlanned(base) || !isPlanned(head) || (index === 0 && sides.length > 1)) continue;
    const judged = judgePins(context, base.toolchain, head.toolchain);
    if (Array.isArray(judged)) warnings.push(...judged);
    else sides[index] = judged;
  }
  return warnings;
}

/** A side whose build turns down the last one's benchmark files is built with its own. */
async function buildSides(sides: Sides, builds: JobBuilds): Promise<void> {
  async function build(index: number, one: PlannedSide): Promise<void> {
    const built = await builds.provide(one.plan).catch(failureOf);
    if ('step' in built) sides[index] = built;
    else {
      Object.assign(one.toolchain.substitutes, built.substitutes);
      sides[index] = one;
    }
  }
  const planned = [...sides];
  await builds.restore();
  for (const [index, one] of planned.entries()) if (isPlanned(one)) await build(index, one);
  for (const [index, one] of planned.entries()) {
    const failure = sides[index];
    if (isPlanned(one) && one.own && failure && !isPlanned(failure) && isRejection(failure) && isPlanned(sides.at(-1)))
      await build(index, { ...one, plan: one.own.plan, own: null, rejected: one.own.paths });
  }
  await builds.settle();
  await builds.save();
}

const stage = ({ context, side, dir }: BuildPlan): Promise<Stage | Failure> =>
  setStage(context, side, dir).catch(failureOf);

/** Waits for all even when one rejects, so that nothing still runs while the job is cleared away. */
async function settleAll<Value>(work: Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
