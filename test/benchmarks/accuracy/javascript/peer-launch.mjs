// One launch of a JavaScript peer, with its default settings: node peer-launch.mjs PEER CHECKOUT WORK.
// It prints the mean time of a call, the variance of that mean, and the count of samples.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [peer, checkout, name] = process.argv.slice(2);
const { WORK } = await import(pathToFileURL(join(checkout, 'work.mjs')).href);
const call = WORK[name]();

function summary(samples) {
  const mean = samples.reduce((total, one) => total + one, 0) / samples.length;
  const squares = samples.reduce((total, one) => total + (one - mean) ** 2, 0);
  return { mean, variance: squares / (samples.length - 1) / samples.length, count: samples.length };
}

const PEERS = {
  async tinybench() {
    const { Bench } = await import('tinybench');
    const [{ result }] = await new Bench().add(name, call).run();
    return { mean: result.latency.mean, variance: result.latency.sem ** 2, count: result.latency.df + 1 };
  },

  async mitata() {
    const { bench, do_not_optimize, run } = await import('mitata');
    const isAsync = (await Promise.resolve([call()]))[0] instanceof Promise;
    bench(name, isAsync ? async () => do_not_optimize(await call()) : () => do_not_optimize(call()));
    const { benchmarks } = await run({ format: 'quiet' });
    return summary(benchmarks[0].runs[0].stats.samples);
  },

  // As Node core's benchmarks do: a launch times one loop, and that is its only number.
  async loop() {
    const start = performance.now();
    let calls = 0;
    for (let batch = 1; performance.now() - start < 200; batch = Math.ceil(calls / 8)) {
      for (let done = 0; done < batch; done++, calls++) {
        const result = call();
        if (result instanceof Promise) await result;
      }
    }
    return { mean: (performance.now() - start) / calls };
  },
};

console.log(JSON.stringify(await PEERS[peer]()));
