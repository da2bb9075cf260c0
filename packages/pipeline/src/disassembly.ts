import { fileName } from '@perfbot/contracts';
import { createTwoFilesPatch } from 'diff';
import type { Trial } from './trials/trial.js';

const DIFF_MS = 5000;

/** For the zip: each side's machine code of a benchmark, and how the head's differs from the base's. */
export function disassemblyFiles(trials: Trial[]): Record<string, string> {
  const files: Record<string, string> = {};
  const folders = new Map<string, string>();
  for (const { name, sides: built } of trials) {
    const sides = built.flatMap(({ side, list }) => {
      const code = list.benchmarks.find((one) => one.name === name)?.disassembly;
      return code ? [{ label: fileName(side.label), code }] : [];
    });
    if (sides.length === 0) continue;
    const isTaken = !folders.has(name) && [...folders.values()].includes(fileName(name));
    const folder = folders.get(name) ?? (isTaken ? `${fileName(name)}-${folders.size}` : fileName(name));
    folders.set(name, folder);

    for (const { label, code } of sides) files[`disassembly/${folder}/${label}.asm`] = code;
    const [base, head] = sides;
    if (!base || !head) continue;
    const patch = createTwoFilesPatch(
      `${base.label}.asm`,
      `${head.label}.asm`,
      base.code,
      head.code,
      undefined,
      undefined,
      {
        timeout: DIFF_MS,
      },
    );
    files[`disassembly/${folder}/${head.label}.diff`] =
      base.code === head.code ? 'The code is the same.\n' : (patch ?? 'The two listings differ too much for a diff.\n');
  }
  return files;
}
