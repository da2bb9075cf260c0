import { error as annotateError } from '@actions/core';
import { shortId } from '@perfbot/bot';
import { formatTarget } from '@perfbot/command';
import { type Report, resultsOf, type Side } from '@perfbot/contracts';
import { joinShards, joinSuites } from '@perfbot/report';
import type { Uploads } from '../artifacts/uploads.js';
import { type MeasuredSuite, type Measurement, Unusable } from '../measurement.js';

/** What one target's runners have measured. */
export interface TargetResults {
  target: string[];
  /** How many parts there should be. */
  shards: number;
  parts: { suites: MeasuredSuite[]; zip: string | null }[];
}

/** The commits that a report may be about, as the job that posts knows them. */
export interface Expected {
  sides: Side[];
  /** Those of a bisection. */
  commits: string[];
}

/** The report with the sides' true labels. Throws where it is of other commits. */
function heldTo(report: Report, sides: Side[]): Report {
  const [first = null, ...later] = sides;
  const wanted =
    later.length > 0 ? later.map((head) => ({ base: first, head })) : sides.map((head) => ({ base: null, head }));
  const isOf = (side: Side | null | undefined, other: Side | null): boolean => side?.commit === other?.commit;
  const comparisons = wanted.flatMap(({ base, head }, index) => {
    const found = report.comparisons[index];
    return found && isOf(found.base, base) && isOf(found.head, head) ? [{ ...found, base, head }] : [];
  });
  if (sides.length === 0 || comparisons.length !== wanted.length || report.comparisons.length !== wanted.length)
    throw new Unusable('It is of other commits.');
  return { ...report, comparisons };
}

export function checkMeasurement({ suites }: Measurement, { sides, commits }: Expected): MeasuredSuite[] {
  const sideAt = (index: number): Side => ({ commit: commits[index] ?? 'none', label: shortId(commits[index] ?? '') });
  return suites.map(({ report, steps, listed }) => {
    if (!report && sides.length > 0) throw new Unusable('It has no report.');
    if (steps.some(({ base, head }) => base >= head || head >= commits.length))
      throw new Unusable('It is of other commits.');
    return {
      listed,
      report: report && heldTo(report, sides),
      steps: steps.map((step) => ({ ...step, report: heldTo(step.report, [sideAt(step.base), sideAt(step.head)]) })),
    };
  });
}

/** Shards divide the benchmarks by their places in the list, so with two lists some would be left out. */
function listsDiffer(one: MeasuredSuite[], other: MeasuredSuite[]): boolean {
  return one.some(({ listed }, index) => listed && (other[index]?.listed ?? listed) !== listed);
}

/** A measurement that can't be trusted to be of these commits counts as missing. */
export async function gatherResults(
  uploads: Uploads,
  jobs: { target: string[]; suites?: unknown[] }[],
  expected: Expected,
): Promise<TargetResults[]> {
  const byTarget = new Map<string, TargetResults>();
  for (const [id, { target, suites: planned }] of jobs.entries()) {
    const results = byTarget.get(formatTarget(target)) ?? { target, shards: 0, parts: [] };
    byTarget.set(formatTarget(target), results);
    results.shards++;
    try {
      const suites = checkMeasurement(await uploads.read(id), expected);
      if (suites.length !== ((planned ?? results.parts[0]?.suites)?.length ?? suites.length))
        throw new Unusable('It is of other suites.');
      if (results.parts.some((part) => listsDiffer(part.suites, suites)))
        throw new Unusable('It found other benchmarks than a runner that it shares them with.');
      results.parts.push({ suites, zip: uploads.zipUrl(id) });
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
      annotateError(`The measurement of job ${id + 1} is left out. ${error.message}`);
    }
  }
  return [...byTarget.values()];
}

/** One for each suite. There are none where no runner has answered, or of a bisection. */
export function suiteReports({ parts, shards }: TargetResults): Report[] {
  return (parts[0]?.suites ?? []).flatMap((_, index) => {
    const reports = parts.flatMap(({ suites }) => suites[index]?.report ?? []);
    return reports.length > 0 ? [joinShards(reports, shards)] : [];
  });
}

export function wholeReport(results: TargetResults): Report | null {
  const jobs = suiteReports(results).map((report) => ({
    report,
    names: resultsOf(report).map(({ name }) => name),
    files: () => ({}),
  }));
  return jobs.length > 0 ? joinSuites(jobs, []).report : null;
}
