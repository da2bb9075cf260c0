import type { IssueSettings } from '@perfbot/config';
import { matchesGlob } from '@perfbot/contracts/globs';

export interface Triage {
  labels: string[];
  /** Logins and teams, with no `@`. */
  mention: string[];
}

/** Everyone's, then that of each architecture and area that has a change. */
export function triageOf(
  settings: IssueSettings | undefined,
  changed: { machine: string; suite: string; benchmark: string }[],
): Triage {
  const matches = (name: string, globs?: string[]): boolean => globs?.some((glob) => matchesGlob(name, glob)) ?? true;
  const groups = [
    settings,
    ...Object.entries(settings?.architectures ?? {})
      .filter(([architecture]) => changed.some(({ machine }) => machine.split('_').includes(architecture)))
      .map(([, group]) => group),
    ...(settings?.areas ?? []).filter(({ suites, benchmarks }) =>
      changed.some(({ suite, benchmark }) => matches(suite, suites) && matches(benchmark, benchmarks)),
    ),
  ];
  const all = (key: keyof Triage): string[] => [...new Set(groups.flatMap((group) => group?.[key] ?? []))];
  return { labels: all('labels'), mention: all('mention') };
}
