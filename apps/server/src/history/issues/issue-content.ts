import type { Culprit } from '@perfbot/bot';
import { shortId } from '@perfbot/bot';
import { type Report, type Request, resultsOf } from '@perfbot/contracts';
import type { Repository } from '@perfbot/forge';
import { type HistogramInput, type HistoryInput, noiseOf } from '@perfbot/history';
import type { Context } from '../../context.js';
import { requestOf } from '../../jobs/job-request.js';
import { markText } from '../../messages/reasoning.js';
import type {
  Bisection,
  BisectionStep,
  BranchCommit,
  Candidate,
  Change,
  Finding,
  Point,
  Series,
} from '../../store/index.js';

/** How many points a chart shows, and the usual noise is judged from. */
const POINTS = 60;
const FEWEST_FOR_NOISE = 5;

/** One change, with all that its issue says of it. */
export interface Entry {
  change: Change;
  series: Series;
  /** Of the comparison that showed it. */
  report: Report;
  request: Request;
  links: { zip: string; log: string };
  bisection: Bisection;
  steps: BisectionStep[];
  candidate: Candidate | null;
}

/** What an issue is written from. Entries go by size, the largest first. */
export interface IssueContent {
  repository: Repository;
  finding: Finding;
  culprit: Culprit | null;
  /** The commits that may be the cause, oldest first. */
  suspects: BranchCommit[];
  entries: Entry[];
  /** How much it usually moves from push to push, as a share. Null with too few points. */
  noiseOf(entry: Entry): number | null;
  chartsOf(entry: Entry): { history: HistoryInput; histogram: HistogramInput };
}

export function gatherIssueContent(context: Context, finding: Finding, culprit: IssueContent['culprit']): IssueContent {
  const { store, links } = context;
  const ofBisection = remembered((id) => ({ bisection: store.bisections.get(id), steps: store.bisections.steps(id) }));
  const ofJob = remembered((id) => {
    const job = store.jobs.get(id);
    return { request: requestOf(store.runs.get(job.runId), job), links: { zip: links.zip(job), log: links.log(job) } };
  });
  const entries = store.findings.changesOf(finding.id).flatMap((change): Entry[] => {
    const { bisection, steps } = ofBisection(change.bisectionId);
    const series = store.history.findSeries(change.seriesId);
    const report = steps.find(({ jobId }) => jobId === change.jobId)?.report;
    const candidate = bisection.plan.candidates?.find(({ seriesId }) => seriesId === change.seriesId) ?? null;
    return series && report ? [{ change, series, report, bisection, steps, candidate, ...ofJob(change.jobId) }] : [];
  });
  const sizeOf = ({ change }: Entry): number =>
    Math.min(Math.abs(Math.log(change.result.ratio ?? 0)), Number.MAX_VALUE);
  const [from = null, to = null] = [finding.baseCommit, finding.headCommit].map((commit) =>
    store.branches.positionOf(finding.branchId, commit),
  );
  return {
    repository: store.repositories.get(finding.repositoryId),
    finding,
    culprit,
    suspects: from === null || to === null ? [] : store.branches.between(finding.branchId, from + 1, to),
    entries: entries.sort((a, b) => sizeOf(b) - sizeOf(a)),
    noiseOf({ series, change }) {
      const upTo = store.branches.positionOf(series.branchId, change.baseCommit) ?? undefined;
      const values = store.history
        .points(series, { last: POINTS, upTo })
        .filter(isOfPush)
        .map(({ value }) => value);
      return values.length < FEWEST_FOR_NOISE ? null : noiseOf(values);
    },
    chartsOf: (entry) => chartsOf(context, entry),
  };
}

function chartsOf(
  { store }: Context,
  { series, change, bisection, steps }: Entry,
): ReturnType<IssueContent['chartsOf']> {
  const positionOf = (commit: string): number => store.branches.positionOf(series.branchId, commit) ?? Number.NaN;
  const points = store.history.points(series, { last: POINTS });
  const indexAt = (position: number): number => points.findIndex((point) => point.position >= position);
  const [base, head] = [positionOf(change.baseCommit), positionOf(change.headCommit)];
  const marks = store.history.marks(series.groupId).filter(({ position }) => indexAt(position) > 0);

  // Where the culprit or its parent has no point, the comparison that found it stands in.
  const ends = [
    { commit: change.baseCommit, position: base, value: change.result.base },
    { commit: change.headCommit, position: head, value: change.result.head },
  ].filter(({ commit, position }) => !Number.isNaN(position) && !points.some((point) => point.commit === commit));
  const shown = [...points, ...ends].sort((a, b) => a.position - b.position);
  const shownAt = (position: number): number => shown.findIndex((point) => point.position >= position);

  // The two levels reach as far as the next change or mark on each side.
  const breaks = [
    ...marks.map(({ position }) => position),
    ...store.findings.changesOfSeries(series.id).map(({ headCommit }) => positionOf(headCommit)),
  ];
  const start = Math.max(...breaks.filter((position) => position <= base));
  const end = Math.min(...breaks.filter((position) => position > head));
  const measured = [
    ...points.filter(isOfPush).map(({ position, value, measured }) => ({ position, value: measured ?? value })),
    ...steps.flatMap(({ report, ...step }) => {
      const row =
        report && resultsOf(report).find(({ name, metric }) => name === series.benchmark && metric === series.metric);
      return (['base', 'head'] as const).map((side) => ({
        position: positionOf(bisection.plan.commits[step[side]] ?? ''),
        value: row?.[side] ?? null,
      }));
    }),
  ];
  const within = (from: number, to: number): number[] =>
    measured.flatMap(({ position, value }) => (value !== null && position >= from && position <= to ? [value] : []));

  const titled = { title: `${series.benchmark}, ${series.metric}`, unit: series.unit };
  const step = { index: shownAt(head), before: change.result.base ?? 0, after: change.result.head ?? 0 };
  return {
    history: {
      ...titled,
      points: shown.map(({ commit, value }) => ({
        label: /^[\da-f]{40,}$/.test(commit) ? shortId(commit) : commit,
        value,
      })),
      changes: step.index > 0 ? [step] : [],
      marks: marks.map((mark) => ({ index: shownAt(mark.position), text: markText(mark) })),
    },
    histogram: { ...titled, before: within(start, base), after: within(head, end - 1) },
  };
}

/** Or imported. The others are those of bisections. */
function isOfPush({ measured, jobId }: Point): boolean {
  return measured === null || jobId !== null;
}

function remembered<Value>(read: (id: number) => Value): (id: number) => Value {
  const values = new Map<number, Value>();
  return (id) => {
    const value = values.get(id) ?? read(id);
    values.set(id, value);
    return value;
  };
}
