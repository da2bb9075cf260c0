import type { Outcome, Side } from '@perfbot/results';
import { fileName } from '../file-name.js';
import type { SideFiles } from '../side-files.js';

const MAX_BYTES = 256 * 1024 ** 2;
const MAX_FILES = 10_000;

/** Copies what a suite asks to keep into the outcome. The sides share the limits equally. */
export async function keepFiles(
  globs: string[],
  sides: { side: Side; files: SideFiles }[],
  outcome: Outcome,
): Promise<void> {
  const { warnings } = outcome.report;
  for (const [index, { side, files }] of sides.entries()) {
    const isRepeated = sides.slice(0, index).some((other) => other.side.label === side.label);
    const folder = `kept/${fileName(side.label)}${isRepeated ? `-${index + 1}` : ''}`;
    const listed = await files.list(globs);
    if (listed.length === 0) warnings.push(`${side.label} has no file to keep that matches ${globs.join(', ')}.`);
    let room = MAX_BYTES / sides.length;
    const leftOut: string[] = [];
    for (const [count, { path, bytes }] of listed.entries()) {
      const fits = bytes <= room && count < MAX_FILES / sides.length;
      const content = fits ? await files.read(path, room).catch(() => null) : null;
      if (content) outcome.files[`${folder}/${path}`] = content;
      else leftOut.push(path);
      room -= content?.length ?? 0;
    }
    if (leftOut.length === 0) continue;
    const more = leftOut.length > 1 ? ` and ${leftOut.length - 1} more` : '';
    warnings.push(
      `The zip lacks ${side.label}'s ${leftOut[0]}${more}. It keeps ${MAX_BYTES / 1024 ** 2} MiB and ${MAX_FILES.toLocaleString('en')} files at most.`,
    );
  }
}
