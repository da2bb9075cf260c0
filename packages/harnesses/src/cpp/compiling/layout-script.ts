// A script for the linker that puts a program's functions in a random order, and shifts its data.
import { createHash } from 'node:crypto';

/** The linker tries every section on every name. The other functions still move by the gaps that these leave. */
const MOST_MOVED = 2000;
const LINE = 64;
const PAGE = 4096;
/** More would cost the program the cache and the pages that it has as it was built. */
const ALL_GAPS = 32 * 1024;

/** From 0 up to 1. */
export const randomFor = (seed: number, name: string): number =>
  createHash('sha1').update(`${seed} ${name}`).digest().readUInt32BE() / 2 ** 32;

export function layoutScript(functions: string[], seed: number): string {
  const moved = [...new Set(functions)]
    .filter((name) => /^[\w.]+$/.test(name))
    .map((name) => ({ name, rank: randomFor(seed, name) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_MOVED);
  const gap = (name: string, most: number, step: number): number =>
    step * Math.round((randomFor(-seed, name) * most) / step);
  const widest = Math.min(PAGE, (2 * ALL_GAPS) / moved.length);
  const code = moved.map(({ name }) => `. += ${gap(name, widest, LINE)}; *(.text.${name})`);
  const shift = (section: string): string =>
    `SECTIONS { ${section}.shift : { BYTE(0); . += ${gap(section, PAGE, 8)}; } } INSERT BEFORE ${section};`;
  return [
    `SECTIONS { .text.moved : { . += ${gap('.text', PAGE, LINE)};`,
    ...code,
    '} } INSERT BEFORE .text;',
    ...['.rodata', '.data'].map(shift),
    '',
  ].join('\n');
}
