import { join } from 'node:path';
import {
  type BuildPlan,
  findSharedFiles,
  type GitRepository,
  type Layer,
  provideToolchains,
  type SideFolder,
  type SideToolchain,
  type ToolchainSupply,
} from '@perfbot/build';
import type { Plan } from '@perfbot/config';
import type { Failure, Request } from '@perfbot/contracts';
import type { Notes } from '../notes.js';

/** Paths of one length, since even that can shift a program's memory, and so its speed. */
const sideDir = (parent: string, index: number): string => join(parent, String(index).padStart(3, '0'));
const OWN_FILES_OFFSET = 500;

export const sideFolders = ({ sides }: Request, parent: string): SideFolder[] =>
  sides.map((side, index) => ({ side, dir: sideDir(parent, index) }));

export const isFailure = (one: object | null | undefined): one is Failure => Boolean(one && 'step' in one);

/** Whether a side is still in the job. */
export const isIn = <Side extends object>(one: Side | Failure | null | undefined): one is Side =>
  Boolean(one && !isFailure(one));

export interface PlannedSide {
  pinned: SideToolchain;
  plan: BuildPlan;
  /** While it has another commit's benchmark files: those, and how to build it with its own. */
  own: { paths: string[]; plan: BuildPlan } | null;
}

interface PlannedSides extends Notes {
  /** Each side, or why it is out. */
  planned: (PlannedSide | Failure)[];
  /** The benchmark files that some side gets from the last one. */
  sharedFiles: string[];
}

/** Decides what each side is built with: the toolchain that it pins, and the files that are laid over it. */
export async function planSides(
  job: Plan,
  layers: Layer[],
  repository: GitRepository,
  supply: ToolchainSupply,
): Promise<PlannedSides> {
  const folders = sideFolders(job.task.request, repository.dir);
  const toolchains = await provideToolchains(job, folders, repository, supply);
  const shared = await findSharedFiles(repository, folders, job.suite);

  const planned = toolchains.map((pinned, index): PlannedSide | Failure => {
    if (isFailure(pinned)) return pinned;
    const plan = { side: pinned.side, dir: sideDir(repository.dir, index), toolchain: pinned.toolchain, layers };
    const files = shared.layers[index];
    const own = files
      ? { paths: files.paths, plan: { ...plan, dir: sideDir(repository.dir, OWN_FILES_OFFSET + index) } }
      : null;
    // Without both commits, it is unknown which of the benchmark's files differ.
    return (
      repository.failureOf(pinned.side) ?? { pinned, plan: files ? { ...plan, layers: [...layers, files] } : plan, own }
    );
  });
  const sharedFiles = [...new Set(shared.layers.flatMap((files) => files?.paths ?? []))];
  const last = planned.at(-1);
  const { image, toolchain } = isIn(last) ? last.pinned : {};
  return {
    planned,
    sharedFiles,
    suite: { sharedFiles, ...(shared.hash && { filesHash: shared.hash }) },
    machine: image ? { image, imageId: toolchain?.imageId } : {},
  };
}
