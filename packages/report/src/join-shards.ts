import { type Failure, type Report, resultsOf } from '@perfbot/contracts';

const distinct = <Item>(items: Item[]): Item[] => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

/** One job's report, from those of the machines that shared its benchmarks. `count` is how many there should be. */
export function joinShards(reports: Report[], count: number): Report {
  // One that got no benchmark has pinned no core.
  const measured = reports.filter((report) => resultsOf(report).length > 0);
  const first = measured[0] ?? reports[0];
  if (!first) throw new Error('There is no shard to report.');
  const cpus = distinct(measured.map(({ machine }) => machine.cpu));
  const message = `${count - reports.length} of the ${count} machines gave no report, so their benchmarks are missing.`;
  const lack: Failure = { step: 'measure', sides: [], cause: 'error', code: 'machine', message, excerpt: '' };
  const failures = reports
    .flatMap(({ failures }) => failures)
    .filter(({ code }) => code !== 'no-match' || measured.length === 0);
  return {
    ...first,
    seconds: Math.max(...reports.map(({ seconds }) => seconds)),
    machine: { ...first.machine, parallelCores: reports.map((one) => one.machine.parallelCores).find(Boolean) },
    comparisons: first.comparisons.map((comparison, index) => {
      const parts = reports.flatMap(({ comparisons }) => comparisons[index] ?? []);
      return {
        ...comparison,
        results: parts.flatMap(({ results }) => results),
        logs: parts.flatMap(({ logs }) => logs),
        profiles: comparison.profiles && parts.flatMap(({ profiles }) => profiles ?? []),
      };
    }),
    failures: [...(reports.length < count ? [lack] : []), ...distinct(failures)],
    warnings: distinct([
      ...(cpus.length > 1
        ? [`The benchmarks were shared among different CPUs: ${cpus.join(', ')}. Both sides of each ran on one.`]
        : []),
      ...reports.flatMap(({ warnings }) => warnings),
    ]),
  };
}
