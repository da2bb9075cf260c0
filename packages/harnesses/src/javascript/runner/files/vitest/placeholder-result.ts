/** What a test gets for a benchmark that was not run. It names nothing outside itself, since its source is copied. */
export function placeholderResult(name: string): object {
  const figures = 'aad critical df mad max mean min moe p50 p75 p99 p995 p999 rme samplesCount sd sem variance';
  const statistics = { ...Object.fromEntries(figures.split(' ').map((figure) => [figure, 1])), samples: [1] };
  return { name, state: 'completed', latency: statistics, throughput: statistics, period: 1, totalTime: 1 };
}
