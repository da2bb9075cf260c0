import {
  type BuildPlan,
  isRejection,
  type JobBuilds,
  judgePins,
  judgeSubmodules,
  type Submodule,
} from '@perfbot/build';
import { caughtFailure, type Failure } from '@perfbot/contracts';
import type { Notes } from '../notes.js';
import { isFailure, isIn, type PlannedSide } from './plan-sides.js';

export interface SideBuild {
  plan: BuildPlan;
  /** While it has another commit's benchmark files: those, and how to build it with its own. */
  own: { paths: string[]; build(): Promise<BuildPlan> } | null;
  /** The shared files that its build has turned down. */
  rejected: string[];
}

interface SideBuilds extends Notes {
  /** Null is for a side that was left out because nothing remained to compare it with. */
  built: (SideBuild | Failure | null)[];
}

type Candidate = PlannedSide & { rejected?: string[]; missing?: Submodule[] };
type Sides = (Candidate | Failure)[];

const hasComparison = (sides: Sides): boolean => isIn(sides[0]) && (sides.length === 1 || sides.slice(1).some(isIn));

export async function buildSides(
  planned: (PlannedSide | Failure)[],
  buildsOf: (plans: BuildPlan[]) => JobBuilds,
): Promise<SideBuilds> {
  const sides: Sides = [...planned];
  // These may explain why a build fails.
  const ofPins = dropIncomparable(sides);
  const builds = buildsOf(sides.filter(isIn).map(({ plan }) => plan));
  const isWorthBuilding = hasComparison(sides);
  if (isWorthBuilding) await buildAll(sides, builds);
  // A build can find that a pinned package manager can't be had.
  const warnings = isWorthBuilding ? [...ofPins, ...dropIncomparable(sides), ...builds.warnings] : [];

  const built = sides.map((one): SideBuild | Failure | null => {
    if (isFailure(one)) return one;
    const { plan, own, rejected = [] } = one;
    const buildOwn = async (ownPlan: BuildPlan): Promise<BuildPlan> => {
      await builds.provideLater(ownPlan, plan);
      await builds.save();
      return ownPlan;
    };
    return hasComparison(sides)
      ? { plan, rejected, own: own && { paths: own.paths, build: () => buildOwn(own.plan) } }
      : null;
  });
  return { built, warnings };
}

/** Takes out each head that can't be compared with the base as the two are pinned and fetched. Returns the others' warnings. */
function dropIncomparable(sides: Sides): string[] {
  const [base] = sides;
  const warnings: string[] = [];
  for (const [index, head] of sides.entries()) {
    if (!isIn(base) || !isIn(head) || (index === 0 && sides.length > 1)) continue;
    const checkoutOf = ({ plan: { side }, missing = [] }: Candidate) => ({ side, missing });
    for (const judged of [judgePins(base.pinned, head.pinned), judgeSubmodules(checkoutOf(base), checkoutOf(head))]) {
      if (Array.isArray(judged)) warnings.push(...judged);
      else sides[index] = judged;
    }
  }
  return warnings;
}

/** A side whose build turns down the last one's benchmark files is built with its own. */
async function buildAll(sides: Sides, builds: JobBuilds): Promise<void> {
  async function build(index: number, one: Candidate): Promise<void> {
    const built = await builds.provide(one.plan).catch(caughtFailure);
    if (!isFailure(built)) Object.assign(one.pinned.substitutes, built.substitutes);
    sides[index] = isFailure(built) ? built : { ...one, missing: built.missingSubmodules };
  }
  const planned = [...sides];
  await builds.restore();
  for (const [index, one] of planned.entries()) if (isIn(one)) await build(index, one);
  for (const [index, one] of planned.entries()) {
    const failure = sides[index];
    if (isIn(one) && one.own && isFailure(failure) && isRejection(failure) && isIn(sides.at(-1)))
      await build(index, { ...one, plan: one.own.plan, own: null, rejected: one.own.paths });
  }
  await builds.settle();
  await builds.save();
}
