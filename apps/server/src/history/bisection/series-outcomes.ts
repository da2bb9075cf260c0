import { type Report, type Result, resultsOf } from '@perfbot/contracts';
import type { Bisection, BisectionStep, Candidate, Doubt } from '../../store/index.js';
import { effectOf, leastAmount } from '../effect.js';
import { bisect, type Progress } from './bisect.js';

/** After this many comparisons, ranges are narrowed no further. */
export const MAX_PROBES = 40;

export type ReportedStep = BisectionStep & { report: Report };

/** A change of one series, with the comparison that showed it. */
export interface FoundChange {
  baseCommit: string;
  headCommit: string;
  doubt: Doubt | null;
  /** How many commits may be its cause. */
  suspects: number;
  step: ReportedStep;
  result: Result;
}

/** How far a bisection has got with one benchmark and metric. All of them share its comparisons. */
export interface SeriesOutcome {
  benchmark: string;
  candidate: Candidate | null;
  progress: Progress;
  changes: FoundChange[];
}

const keyOf = (benchmark: string, metric: string): string => JSON.stringify([benchmark, metric]);

/** Only after the first step does a bisection of every benchmark have any. */
export function outcomesOf({ plan }: Bisection, steps: ReportedStep[]): SeriesOutcome[] {
  const rows = steps.map(({ report }) => new Map(resultsOf(report).map((row) => [keyOf(row.name, row.metric), row])));
  const subjects =
    plan.candidates?.map((candidate) => ({ ...candidate, candidate })) ??
    [...(rows[0]?.values() ?? [])].map(({ name, metric }) => ({ benchmark: name, metric, candidate: null }));

  return subjects.map(({ benchmark, metric, candidate }): SeriesOutcome => {
    const key = keyOf(benchmark, metric);
    const all = steps.map((step, index) => ({ step, result: rows[index]?.get(key) }));
    const between = (base: number, head: number): typeof all =>
      all.filter(({ step }) => step.base === base && step.head === head);
    const progress = bisect({
      last: plan.commits.length - 1,
      least: leastAmount(plan.threshold, all[0]?.result?.threshold ?? null),
      evidence: (base, head) =>
        between(base, head).map(({ step, result }) => (result && effectOf(step.report, result)) ?? 'failed'),
      mayProbe: steps.length < MAX_PROBES,
    });
    const changes = (progress.kind === 'found' ? progress.causes : []).flatMap(({ base, head, doubt, attempt }) => {
      const { step, result } = between(base, head)[attempt] ?? {};
      const [baseCommit = '', headCommit = ''] = [plan.commits[base], plan.commits[head]];
      return step && result ? [{ baseCommit, headCommit, doubt, suspects: head - base, step, result }] : [];
    });
    return { benchmark, candidate, progress, changes };
  });
}

const MAX_FILTERS = 50;

/** Globs that choose at least these benchmarks. A part of a command is chosen by the name of its whole. */
export function filtersFor(names: string[]): string[] {
  const wholes = (name: string): string[] =>
    name.includes(' > ') ? [] : [...name.matchAll(/(?<=.)\//g)].map(({ index }) => name.slice(0, index));
  const filters = [...new Set(names.flatMap((name) => [name, ...wholes(name)]))];
  return filters.length > MAX_FILTERS ? [] : filters;
}
