// A second build of the benchmarks' sources, in which `DoNotOptimize` tells its values. It is never timed.
import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { commandLine } from './commands.js';
import { type Link, linkLine } from './links.js';

export const GIVES_VALUES = 'DoNotOptimize';

export interface Watched {
  source: string;
  /** With its flags, as shell words. */
  compiler: string;
  /** As the link has it. */
  object: string;
}

const watchedObject = (link: Link, index: number): string => `${link.output}.${index}.o`;
export const outputsProgramOf = (link: Link): string => `${link.output}.outputs`;

/** A failure shows when the program is wanted, as a warning on the rows. */
export function compileLines({ folders }: StepSandbox, link: Link, watched: Watched[]): string[] {
  const flags = ['-O1', '-g0', '-fno-lto', '-include', `${folders.tools}/runner/note_outputs.h`, '-c'];
  return watched.map(
    ({ source, compiler }, index) =>
      `${compiler} ${commandLine([...flags, posix.resolve(folders.work, source), '-o', watchedObject(link, index)])} || true`,
  );
}

export function outputsLinkLine(link: Link, watched: Watched[]): string {
  const before = link.before.map((word) => {
    const index = watched.findIndex(({ object }) => object === word);
    return index < 0 ? word : watchedObject(link, index);
  });
  return `${linkLine({ ...link, before: [...before, '-Wl,-S'], output: outputsProgramOf(link) })} || true`;
}

/** CMake names an object after its source's path, as far as that lies under the target's folder. */
export function objectOf({ before }: Link, source: string): string | undefined {
  const names = source.split('/');
  const endings = names.map((_, index) => `/${names.slice(index).join('/')}.o`);
  return endings.flatMap((ending) =>
    before.filter((word) => word.endsWith(ending)).sort((a, b) => a.length - b.length),
  )[0];
}
