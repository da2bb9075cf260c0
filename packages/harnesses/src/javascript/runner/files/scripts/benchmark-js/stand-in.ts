// Stands in for benchmark.js 2.
import { formatNumber, Benchmark as PlainBenchmark } from './benchmark.js';
import { Event, type Options } from './events.js';
import { filter, LIST_FUNCTIONS, Suite as PlainSuite } from './suite.js';

/** The library's constructors need no `new`, and an old-style subclass calls them on itself. */
function callable<Class extends typeof PlainBenchmark | typeof PlainSuite>(Made: Class): Class {
  return new Proxy(Made, {
    apply: (_, self, args) => (self instanceof Made ? (self as PlainBenchmark).initialise(...args) : new Made(...args)),
  });
}

function invoke(list: ArrayLike<PlainBenchmark>, how: string | Options, ...rest: unknown[]): PlainSuite {
  const { name, args = rest, ...listeners } = typeof how === 'string' ? { name: how } : how;
  const suite = new PlainSuite(listeners);
  suite.push(...Array.from(list));
  return name === 'run' ? suite.run([args].flat()[0] as Options) : suite;
}

export const Suite = callable(PlainSuite);
export const { options } = PlainBenchmark;
export const platform = { description: `Node.js ${process.versions.node}`, name: 'Node.js', toString: () => 'Node.js' };
export const Benchmark = Object.assign(callable(PlainBenchmark), LIST_FUNCTIONS, {
  Suite,
  Event,
  platform,
  filter,
  formatNumber,
  invoke,
  join: (list: object, separator = ','): string => Object.values(list).join(separator),
  runInContext: (): unknown => Benchmark,
  support: { browser: false, decompilation: true, timeout: true },
  version: '2.1.4',
});
Object.assign(Benchmark, { Benchmark });

export { Event, filter, formatNumber, invoke };
export default Benchmark;
