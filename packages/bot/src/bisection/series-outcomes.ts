import { type Report, type Request, type Result, resultsOf } from '@perfbot/contracts';
import type { Doubt } from './bisect.js';
import { bisect, type Progress } from './bisect.js';
import { effectOf, leastAmount } from './effect.js';

/** After this many comparisons, ranges are narrowed no further. */
export const MAX_PROBES = 40;

/** One benchmark's metric. */
export interface Subject {
  benchmark: string;
  metric: string;
}

/** What a bisection searches. */
export interface Search<Sought = Subject> {
  /** First parents, oldest first. */
  commits: string[];
  /** The least change to look for, as a share. */
  threshold: number;
  /** Null looks at every benchmark. */
  candidates: Sought[] | null;
}

/** One comparison. `base` and `head` are indexes into the commits. */
export interface Step {
  base: number;
  head: number;
  report: Report;
}

/** A change of one series, with the comparison that showed it. */
export interface FoundChange<Made = Step> {
  baseCommit: string;
  headCommit: string;
  doubt: Doubt | null;
  /** How many commits may be its cause. */
  suspects: number;
  step: Made;
  result: Result;
}

/** How far a bisection has got with one benchmark and metric. All of them share its comparisons. */
export interface SeriesOutcome<Sought = Subject, Made = Step> {
  benchmark: string;
  candidate: Sought | null;
  progress: Progress;
  changes: FoundChange<Made>[];
}

const keyOf = (benchmark: string, metric: string): string => JSON.stringify([benchmark, metric]);

/** Only after the first step does a bisection of every benchmark have any. */
export function outcomesOf<Sought extends Subject, Made extends Step>(
  plan: Search<Sought>,
  steps: Made[],
  { isOver = false } = {},
): SeriesOutcome<Sought, Made>[] {
  const rows = steps.map(({ report }) => new Map(resultsOf(report).map((row) => [keyOf(row.name, row.metric), row])));
  const subjects =
    plan.candidates?.map((candidate) => ({ ...candidate, candidate })) ??
    [...(rows[0]?.values() ?? [])].map(({ name, metric }) => ({ benchmark: name, metric, candidate: null }));

  return subjects.map(({ benchmark, metric, candidate }): SeriesOutcome<Sought, Made> => {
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
      isOver,
    });
    const changes = (progress.kind === 'found' ? progress.causes : []).flatMap(({ base, head, doubt, attempt }) => {
      const { step, result } = between(base, head)[attempt] ?? {};
      const [baseCommit = '', headCommit = ''] = [plan.commits[base], plan.commits[head]];
      return step && result ? [{ baseCommit, headCommit, doubt, suspects: head - base, step, result }] : [];
    });
    return { benchmark, candidate, progress, changes };
  });
}

/** The comparison that is wanted next, with what it changes in the request. Null when nothing is left to measure. */
export function nextStep(
  { commits }: Search,
  steps: Step[],
  outcomes: SeriesOutcome[],
  request: Pick<Request, 'filters' | 'precise'>,
): (Omit<Step, 'report'> & typeof request) | null {
  const open = outcomes.filter(({ progress }) => progress.kind === 'measure');
  const next =
    steps.length > 0 ? open[0]?.progress : { kind: 'measure', base: 0, head: commits.length - 1, attempt: 0 };
  if (next?.kind !== 'measure') return null;
  const { base, head, attempt } = next;
  const filters = filtersFor(open.map(({ benchmark }) => benchmark));
  return {
    base,
    head,
    filters: filters.length > 0 ? filters : request.filters,
    precise: request.precise || attempt > 0,
  };
}

const MAX_FILTERS = 50;

/** Globs that choose at least these benchmarks. A part of a command is chosen by the name of its whole. */
export function filtersFor(names: string[]): string[] {
  const wholes = (name: string): string[] =>
    name.includes(' > ') ? [] : [...name.matchAll(/(?<=.)\//g)].map(({ index }) => name.slice(0, index));
  const filters = [...new Set(names.flatMap((name) => [name, ...wholes(name)]))];
  return filters.length > MAX_FILTERS ? [] : filters;
}
