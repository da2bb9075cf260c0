import type { Format } from '../format.js';
import { benchmarkDotNet } from './benchmarkdotnet.js';
import { criterion, divan, gungraun, iai, libtest } from './cargo.js';
import { customBigger, customSmaller } from './custom.js';
import { go } from './go.js';
import { googleBenchmark } from './google-benchmark.js';
import { hyperfine } from './hyperfine.js';
import { jmh } from './jmh.js';
import { pytestBenchmark } from './pytest-benchmark.js';
import { vitest } from './vitest.js';

export const FORMATS: Format[] = [
  benchmarkDotNet,
  jmh,
  googleBenchmark,
  go,
  criterion,
  libtest,
  divan,
  iai,
  gungraun,
  pytestBenchmark,
  hyperfine,
  vitest,
  customSmaller,
  customBigger,
];

export const FORMAT_NAMES = FORMATS.map(({ name }) => name);

export const formatNamed = (name: string): Format | undefined => FORMATS.find((format) => format.name === name);
