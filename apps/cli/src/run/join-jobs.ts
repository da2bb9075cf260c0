import { type Failure, type Files, type Profile, type Report, resultsOf } from '@perfbot/contracts';

export interface FinishedJob {
  report: Report;
  files(): Files;
}

/** Several suites as one report, in which each name begins with its suite's. Each suite's files get a folder. */
export function joinJobs(jobs: FinishedJob[], mistakes: string[]): FinishedJob {
  const [first] = jobs;
  if (!first) throw new Error('There is no job to report.');
  if (jobs.length === 1 && mistakes.length === 0) return first;

  const reports = jobs.map(({ report }) => ({ ...report, of: (text: string) => `${report.suite?.name}: ${text}` }));
  const refusal = (message: string): Failure => ({ step: 'prepare', sides: [], cause: 'error', message, excerpt: '' });
  // A filter is for all of the suites, and need match in only one.
  const hasMatch = reports.some((one) => resultsOf(one).length > 0);
  const report: Report = {
    ...first.report,
    suite: null,
    machine: {
      ...first.report.machine,
      parallelCores: reports.map(({ machine }) => machine.parallelCores).find(Boolean),
    },
    seconds: reports.reduce((total, { seconds }) => total + seconds, 0),
    runtime: [...new Set(reports.flatMap(({ runtime }) => runtime))],
    comparisons: first.report.comparisons.map((comparison, index) => ({
      ...comparison,
      results: reports.flatMap(({ comparisons, of }) =>
        (comparisons[index]?.results ?? []).map((row) => ({ ...row, name: of(row.name) })),
      ),
      profiles: reports.some(({ comparisons }) => comparisons[index]?.profiles)
        ? reports.flatMap(({ comparisons, of, suite }) =>
            (comparisons[index]?.profiles ?? []).map((one) =>
              inFolder(`suites/${suite?.name}`, { ...one, name: of(one.name) }),
            ),
          )
        : undefined,
      logs: reports.flatMap(({ comparisons, of, suite }) =>
        (comparisons[index]?.logs ?? []).map((log) => ({
          ...log,
          name: of(log.name),
          file: `suites/${suite?.name}/${log.file}`,
        })),
      ),
    })),
    failures: [
      ...mistakes.map(refusal),
      ...reports.flatMap(({ failures, of }) =>
        failures
          .filter(({ code }) => !(hasMatch && code === 'no-match'))
          .map((failure) => ({ ...failure, message: of(failure.message) })),
      ),
    ],
    warnings: reports.flatMap(({ warnings, of, suite }) => [
      ...warnings.map(of),
      ...(suite?.sharedFiles.length
        ? [of(`Every side ran the last commit's copy of ${suite.sharedFiles.join(', ')}.`)]
        : []),
    ]),
  };
  const filesOf = (job: FinishedJob): [string, Files[string]][] =>
    Object.entries(job.files()).map(([path, content]) => [`suites/${job.report.suite?.name}/${path}`, content]);
  return {
    report,
    files: () => ({
      'report.json': `${JSON.stringify(report, null, 2)}\n`,
      ...Object.fromEntries(jobs.flatMap(filesOf)),
    }),
  };
}

export function inFolder(folder: string, { graphs, raw, ...profile }: Profile): Profile {
  const moved = (path: string | null): string | null => path && `${folder}/${path}`;
  return {
    ...profile,
    graphs: { base: moved(graphs.base), head: moved(graphs.head), differential: moved(graphs.differential) },
    raw: { base: moved(raw.base), head: moved(raw.head) },
  };
}
