import type { Format } from './format.js';
import { benchmarkDotNet } from './harnesses/benchmarkdotnet.js';
import { criterion, libtest } from './harnesses/cargo.js';
import { customBigger, customSmaller } from './harnesses/custom.js';
import { go } from './harnesses/go.js';
import { googleBenchmark } from './harnesses/google-benchmark.js';
import { hyperfine } from './harnesses/hyperfine.js';
import { jmh } from './harnesses/jmh.js';
import { pytestBenchmark } from './harnesses/pytest-benchmark.js';
import { vitest } from './harnesses/vitest.js';

export const FORMATS: Format[] = [
  benchmarkDotNet,
  jmh,
  googleBenchmark,
  go,
  criterion,
  libtest,
  pytestBenchmark,
  hyperfine,
  vitest,
  customSmaller,
  customBigger,
];

export const FORMAT_NAMES = FORMATS.map(({ name }) => name);

export const formatNamed = (name: string): Format | undefined => FORMATS.find((format) => format.name === name);
