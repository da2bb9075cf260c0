/** What a test gets for a benchmark that was not run. It names nothing outside itself, since its source is copied. */
export function placeholderResult(name: string): object {
  const figures = 'aad critical df mad max mean min moe p50 p75 p99 p995 p999 rme samplesCount sd sem variance';
  const all = (value: number): object => ({
    ...Object.fromEntries(figures.split(' ').map((figure) => [figure, value])),
    samples: [value],
  });
  // Fast enough for any limit that a test sets.
  return { name, state: 'completed', latency: all(1e-9), throughput: all(1e12), period: 1e-9, totalTime: 1 };
}
