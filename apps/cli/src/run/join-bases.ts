import type { Report } from '@perfbot/contracts';
import { type FinishedJob, inFolder } from './join-jobs.js';

/** The comparisons of heads with different merge bases as one report. Each base's files get a folder. */
export function joinBases(jobs: FinishedJob[]): FinishedJob {
  const [first] = jobs;
  if (!first) throw new Error('There is no job to report.');
  if (jobs.length === 1) return first;

  const reports = jobs.map(({ report }) => report);
  const folderOf = ({ comparisons }: Report): string => `bases/${comparisons[0]?.base?.commit.slice(0, 7)}`;
  const report: Report = {
    ...first.report,
    seconds: reports.reduce((total, { seconds }) => total + seconds, 0),
    runtime: [...new Set(reports.flatMap(({ runtime }) => runtime))],
    comparisons: reports.flatMap((one) =>
      one.comparisons.map((comparison) => ({
        ...comparison,
        profiles: comparison.profiles?.map((profile) => inFolder(folderOf(one), profile)),
        logs: comparison.logs.map((log) => ({ ...log, file: `${folderOf(one)}/${log.file}` })),
      })),
    ),
    failures: reports.flatMap(({ failures }) => failures),
    warnings: [...new Set(reports.flatMap(({ warnings }) => warnings))],
  };
  return {
    report,
    files: () => ({
      'report.json': `${JSON.stringify(report, null, 2)}\n`,
      ...Object.fromEntries(
        jobs.flatMap((job) =>
          Object.entries(job.files()).map(([path, content]) => [`${folderOf(job.report)}/${path}`, content]),
        ),
      ),
    }),
  };
}
