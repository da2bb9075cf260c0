// A suite whose harness only prints prepared files, so that the time of its job is perfbot's own.
const LAUNCHES = 30;

export function preparedConfig(keys = {}) {
  const run = `echo >> launched; cat "launch-$(($(wc -l < launched) % ${LAUNCHES})).txt"`;
  return JSON.stringify({ suites: { large: { ...keys, benchmarks: [{ run, format: 'go' }] } } });
}

/** Every tenth benchmark takes `factor` times as long. */
export function preparedLaunches(benchmarks, factor) {
  const line = (_, index) =>
    `BenchmarkCase${index}-8 1000 ${((100 + index) * (index % 10 === 0 ? factor : 1) * (1 + 0.01 * Math.random())).toFixed(2)} ns/op`;
  const text = () => `pkg: example.com/large\n${Array.from({ length: benchmarks }, line).join('\n')}\nPASS\n`;
  return Object.fromEntries(Array.from({ length: LAUNCHES }, (_, launch) => [`launch-${launch}.txt`, text()]));
}
