import type { LogSpec } from '@perfbot/config';
import type { LogDiff } from '@perfbot/contracts';
import { cleanText, withinTime } from '@perfbot/formats';
import { formatPatch, structuredPatch } from 'diff';

const DIFF_MS = 5000;
const CLEANING_SECONDS = 30;

/** The lines that are compared. Throws a `FormatError` for a pattern that takes too long. */
export function cleanLog(text: string, { match, replace = [], sort }: LogSpec): string[] {
  const wanted = match === undefined ? null : new RegExp(match);
  const replacements = replace.map((one) => [new RegExp(one.pattern, 'g'), one.with] as const);
  const all = cleanText(text).split('\n');
  if (all.at(-1) === '') all.pop();
  const lines = withinTime(
    () =>
      all
        .filter((line) => wanted?.test(line) ?? true)
        .map((line) => replacements.reduce((cleaned, [pattern, by]) => cleaned.replace(pattern, by), line)),
    CLEANING_SECONDS,
  );
  return sort ? lines.sort() : lines;
}

export interface Named {
  label: string;
  lines: string[];
}

export const textOf = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');

export function diffLogs(
  base: Named,
  head: Named,
  timeout = DIFF_MS,
): Omit<LogDiff, 'name' | 'file'> & { diff: string } {
  const patch = structuredPatch(base.label, head.label, textOf(base.lines), textOf(head.lines), undefined, undefined, {
    timeout,
  });
  const changes = patch ? patch.hunks.flatMap(({ lines }) => lines) : unorderedChanges(base.lines, head.lines);
  const [removed = 0, added = 0] = ['-', '+'].map((sign) => changes.filter((line) => line.startsWith(sign)).length);
  const heading = 'The logs differ too much to be lined up. These lines are on one side more often than on the other.';
  const diff = patch ? formatPatch(patch) : textOf([heading, ...changes]);
  return { added, removed, unchanged: base.lines.length - removed, diff };
}

function unorderedChanges(base: string[], head: string[]): string[] {
  const surplus = new Map<string, number>();
  for (const line of base) surplus.set(line, (surplus.get(line) ?? 0) - 1);
  for (const line of head) surplus.set(line, (surplus.get(line) ?? 0) + 1);
  return [...surplus].flatMap(([line, count]) =>
    Array<string>(Math.abs(count)).fill(`${count < 0 ? '-' : '+'}${line}`),
  );
}
