// `perfbot run` and the Action make a job for each suite and each base, and show one report.
import type { Comparison, Failure, Files, Report } from '@perfbot/contracts';

export interface FinishedJob {
  report: Report;
  /** Of the benchmarks that were to be measured. */
  names: string[];
  files(): Files;
}

/** Each job's files get a folder, and its report points there. `merge` joins the parts that don't just add up. */
function join(
  jobs: FinishedJob[],
  folderOf: (report: Report) => string,
  merge: (reports: Report[], first: Report) => Partial<Report>,
): FinishedJob {
  const reports = jobs.map(({ report }) => ({
    ...report,
    comparisons: report.comparisons.map((one) => inFolder(folderOf(report), one)),
  }));
  const [first] = reports;
  if (!first) throw new Error('There is no job to report.');
  const report: Report = {
    ...first,
    seconds: reports.reduce((total, { seconds }) => total + seconds, 0),
    runtime: [...new Set(reports.flatMap(({ runtime }) => runtime))],
    ...merge(reports, first),
  };
  const filesOf = (job: FinishedJob): [string, Files[string]][] =>
    Object.entries(job.files()).map(([path, content]) => [`${folderOf(job.report)}/${path}`, content]);
  const files = (): Files => ({
    'report.json': `${JSON.stringify(report, null, 2)}\n`,
    ...Object.fromEntries(jobs.flatMap(filesOf)),
  });
  const names = jobs.flatMap((job) => job.names.map((name) => `${nameOf(job.report.suite)}: ${name}`));
  return { report, names, files };
}

function inFolder(folder: string, comparison: Comparison): Comparison {
  const moved = (path: string | null): string | null => path && `${folder}/${path}`;
  return {
    ...comparison,
    logs: comparison.logs.map((log) => ({ ...log, file: `${folder}/${log.file}` })),
    profiles: comparison.profiles?.map(({ graphs, raw, ...profile }) => ({
      ...profile,
      graphs: { base: moved(graphs.base), head: moved(graphs.head), differential: moved(graphs.differential) },
      raw: { base: moved(raw.base), head: moved(raw.head) },
    })),
  };
}

/** The comparisons of heads with different merge bases. */
export function joinBases(jobs: FinishedJob[]): FinishedJob {
  if (jobs[0] && jobs.length === 1) return jobs[0];
  const folderOf = ({ comparisons }: Report): string => `bases/${comparisons[0]?.base?.commit.slice(0, 7)}`;
  return join(jobs, folderOf, (reports) => ({
    comparisons: reports.flatMap(({ comparisons }) => comparisons),
    failures: reports.flatMap(({ failures }) => failures),
    warnings: [...new Set(reports.flatMap(({ warnings }) => warnings))],
  }));
}

const nameOf = (suite: Report['suite']): string => suite?.name ?? 'snippet';

/** Each name and message begins with its suite's name. */
export function joinSuites(jobs: FinishedJob[], mistakes: string[]): FinishedJob {
  if (jobs[0] && jobs.length === 1 && mistakes.length === 0) return jobs[0];
  const folderOf = ({ suite }: Report): string => `suites/${nameOf(suite)}`;
  const refusal = (message: string): Failure => ({ step: 'prepare', sides: [], cause: 'error', message, excerpt: '' });
  // A filter is for all of the suites, and need match in only one.
  const hasMatch = jobs.some(
    ({ report, names }) => names.length > 0 && !report.failures.some(({ code }) => code === 'no-match'),
  );
  return join(jobs, folderOf, (reports, { machine, comparisons }) => ({
    suite: null,
    machine: { ...machine, parallelCores: reports.map((one) => one.machine.parallelCores).find(Boolean) },
    comparisons: comparisons.map((comparison, index) => {
      const gather = <Item extends { name: string }>(pick: (one: Comparison) => Item[] | undefined): Item[] =>
        reports.flatMap(({ comparisons: { [index]: own }, suite }) =>
          ((own && pick(own)) ?? []).map((item) => ({ ...item, name: `${nameOf(suite)}: ${item.name}` })),
        );
      const isProfiled = reports.some((one) => one.comparisons[index]?.profiles);
      const profiles = isProfiled ? gather((one) => one.profiles) : undefined;
      return { ...comparison, results: gather((one) => one.results), profiles, logs: gather((one) => one.logs) };
    }),
    failures: [
      ...mistakes.map(refusal),
      ...reports.flatMap(({ failures, suite }) =>
        failures
          .filter(({ code }) => !(hasMatch && code === 'no-match'))
          .map((failure) => ({ ...failure, message: `${nameOf(suite)}: ${failure.message}` })),
      ),
    ],
    warnings: reports.flatMap(({ warnings, suite }) => {
      const shared = suite?.sharedFiles.join(', ');
      const note = shared ? [`Every side ran the last commit's copy of ${shared}.`] : [];
      return [...warnings, ...note].map((warning) => `${nameOf(suite)}: ${warning}`);
    }),
  }));
}
