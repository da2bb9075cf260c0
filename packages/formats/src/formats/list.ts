import type { Format } from '../format.js';
import { asv } from './asv.js';
import { bencher } from './bencher.js';
import { benchmarkIps } from './benchmark-ips.js';
import { benchmarkDotNet } from './benchmarkdotnet.js';
import { criterion, divan, gungraun, iai, libtest } from './cargo.js';
import { catch2 } from './catch2.js';
import { customBigger, customSmaller } from './custom.js';
import { go } from './go.js';
import { googleBenchmark } from './google-benchmark.js';
import { hyperfine } from './hyperfine.js';
import { jmh } from './jmh.js';
import { k6 } from './k6.js';
import { pyperf } from './pyperf.js';
import { pytestBenchmark } from './pytest-benchmark.js';
import { vitest } from './vitest.js';
import { wrk } from './wrk.js';

export const FORMATS: Format[] = [
  benchmarkDotNet,
  jmh,
  googleBenchmark,
  catch2,
  go,
  criterion,
  divan,
  gungraun,
  iai,
  // Cargo runs it first on a crate's library, whichever harness the benchmarks have.
  libtest,
  pytestBenchmark,
  pyperf,
  asv,
  benchmarkIps,
  hyperfine,
  vitest,
  k6,
  wrk,
  bencher,
  customSmaller,
  customBigger,
];

export const FORMAT_NAMES = FORMATS.map(({ name }) => name);

export const formatNamed = (name: string): Format | undefined => FORMATS.find((format) => format.name === name);
