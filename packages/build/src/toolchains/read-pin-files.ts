import { JobFailure } from '@perfbot/contracts';
import { decodeText } from '@perfbot/formats';
import { SandboxFiles } from '@perfbot/sandbox';
import type { GitRepository } from '../git/repository.js';
import type { SideFolder } from '../side-builder.js';
import { type PinFiles, pinPaths, pinsOf } from './pins.js';
import type { ToolsOfTask } from './tools-of-task.js';

const MAX_PIN_FILE_BYTES = 16 * 1024 ** 2;

/** They are cached, so that a cached build needs no fetch. Rejects with a `JobFailure` where a pin can't be read. */
export async function readPinFiles(
  repository: GitRepository,
  { side, dir }: SideFolder,
  wanted: ToolsOfTask,
): Promise<PinFiles> {
  const paths = pinPaths(wanted);
  const files = await repository.cachedValue(['pins', side.commit, paths], async () => {
    const checkout = new SandboxFiles(await repository.checkOut(side, dir));
    const texts: PinFiles = {};
    for (const path of paths) {
      const bytes = await checkout.read(path, MAX_PIN_FILE_BYTES);
      if (bytes) texts[path] = decodeText(bytes);
    }
    return texts;
  });
  try {
    for (const tool of wanted.tools) pinsOf(tool, files, wanted.folders);
  } catch (error) {
    throw new JobFailure('build', [side], error);
  }
  return files;
}
