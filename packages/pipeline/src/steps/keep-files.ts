import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { SideFolder } from '@perfbot/build';
import { type Failure, type Files, fileName } from '@perfbot/contracts';
import { SandboxFiles } from '@perfbot/sandbox';
import type { Notes } from '../notes.js';
import type { ListedSide } from './list-side.js';
import { isIn } from './plan-sides.js';

const MAX_BYTES = 256 * 1024 ** 2;
const MAX_FILES = 10_000;

/** What a suite asks to keep, once its sandboxes are closed. The sides share the limits equally. */
export async function keepFiles(
  globs: string[],
  folders: SideFolder[],
  listed: (ListedSide | Failure | null)[],
): Promise<Notes> {
  if (globs.length === 0) return {};
  // A failed build's files are worth keeping too.
  const sides = folders.flatMap(({ side, dir }, index) => {
    const [one, work] = [listed[index], join(dir, 'work')];
    return isIn(one)
      ? { side, files: one.sandbox.files }
      : existsSync(work)
        ? { side, files: new SandboxFiles(work) }
        : [];
  });
  const [kept, warnings]: [Files, string[]] = [{}, []];
  for (const [index, { side, files }] of sides.entries()) {
    const isRepeated = sides.slice(0, index).some((other) => other.side.label === side.label);
    const folder = `kept/${fileName(side.label)}${isRepeated ? `-${index + 1}` : ''}`;
    const found = await files.list(globs);
    if (found.length === 0) warnings.push(`${side.label} has no file to keep that matches ${globs.join(', ')}.`);
    let room = MAX_BYTES / sides.length;
    const leftOut: string[] = [];
    for (const [count, { path, bytes }] of found.entries()) {
      const fits = bytes <= room && count < MAX_FILES / sides.length;
      const content = fits ? await files.read(path, room).catch(() => null) : null;
      if (content) kept[`${folder}/${path}`] = content;
      else leftOut.push(path);
      room -= content?.length ?? 0;
    }
    if (leftOut.length === 0) continue;
    const more = leftOut.length > 1 ? ` and ${leftOut.length - 1} more` : '';
    warnings.push(
      `The zip lacks ${side.label}'s ${leftOut[0]}${more}. It keeps ${MAX_BYTES / 1024 ** 2} MiB and ${MAX_FILES.toLocaleString('en')} files at most.`,
    );
  }
  return { files: kept, warnings };
}
