// Sets perfbot beside stock BenchmarkDotNet on six benchmarks. Run it on an idle Linux machine, after `npm run build`:
//   node test/benchmarks/benchmarkdotnet.mjs wall      a whole comparison, against the default job on both sides
//   node test/benchmarks/benchmarkdotnet.mjs times     times and bytes, from short runs in turn
//   node test/benchmarks/benchmarkdotnet.mjs tiering   perfbot's shortened tiering delay against the runtime's own
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean, median } from '@perfbot/stats';
import { BENCHMARKDOTNET, dotnetProject } from './dotnet-project.mjs';
import { commit, inProject, perfbotRun, temporaryFolder } from './repository.mjs';

const here = (path) => inProject(`test/benchmarks/${path}`);
const run = (cwd, program, args) => execFileSync(program, args, { cwd, maxBuffer: 2 ** 28, stdio: 'pipe' });

function timed(work) {
  const start = performance.now();
  return { ...work(), seconds: (performance.now() - start) / 1000 };
}

function addLibrary(dir) {
  mkdirSync(join(dir, 'Subject'), { recursive: true });
  writeFileSync(join(dir, 'Subject/Subject.csproj'), dotnetProject('', ''));
  copyFileSync(here('Work.cs'), join(dir, 'Subject/Work.cs'));
}

/** Two commits of the same code. Returns the function that compares them. */
function perfbotOn(dir) {
  addLibrary(dir);
  const sides = ['--base', commit(dir), '--head', commit(dir, { README: 'Words only.' })];
  return (more = [], env = {}) => {
    const { report, rows } = perfbotRun(
      dir,
      [...sides, '--snippet', here('Six.cs'), '--sandbox', 'process', ...more],
      env,
    );
    const amount = (name, metric) => {
      const { base, head } = rows.find((row) => row.name === name && row.metric === metric);
      return (base + head) / 2;
    };
    const figures = rows.map(({ name }) => [name, { ns: amount(name, 'time'), bytes: amount(name, 'allocated') }]);
    return { cores: report.machine.pinnedCores, figures: Object.fromEntries(figures) };
  };
}

/** Returns the function that runs one side, with its benchmarks on the given cores. */
function stockOn(dir) {
  addLibrary(dir);
  const home = join(dir, 'Stock');
  mkdirSync(home);
  const items = `${BENCHMARKDOTNET}<ProjectReference Include="../Subject/Subject.csproj" />`;
  writeFileSync(join(home, 'Stock.csproj'), dotnetProject('<OutputType>Exe</OutputType>', items));
  writeFileSync(join(home, 'Program.cs'), 'BenchmarkDotNet.Running.BenchmarkRunner.Run<Six>(args: args);');
  copyFileSync(here('Six.cs'), join(home, 'Six.cs'));
  return (cores, more = []) => {
    const mask = String(cores.reduce((bits, core) => bits + 2 ** core, 0));
    const options = ['--affinity', mask, '--exporters', 'fulljson', ...more];
    run(home, 'dotnet', ['run', '-c', 'Release', '--disable-build-servers', '--', ...options]);
    const report = readFileSync(join(home, 'BenchmarkDotNet.Artifacts/results/Six-report-full.json'), 'utf8');
    return Object.fromEntries(
      JSON.parse(report).Benchmarks.map((one) => [
        one.FullName,
        { ns: one.Statistics.Mean, bytes: one.Memory.BytesAllocatedPerOperation },
      ]),
    );
  };
}

const rounded = (value) => Number(value.toPrecision(4));

/** Each of `ours` and `theirs` is a list of runs. True when all times and bytes agree. */
function showAgreement(ours, theirs) {
  const rows = Object.keys(ours[0]).map((name) => {
    const [a, b] = [ours, theirs].map((runs) => {
      const times = runs.map((one) => one[name].ns);
      const range = `${rounded(Math.min(...times))} to ${rounded(Math.max(...times))}`;
      return { ns: rounded(mean(times)), range, bytes: median(runs.map((one) => one[name].bytes)) };
    });
    const agrees = Math.abs(a.ns - b.ns) <= Math.max(0.3, 0.15 * b.ns) && a.bytes === b.bytes;
    return {
      name,
      ns: a.ns,
      range: a.range,
      B: a.bytes,
      'their ns': b.ns,
      'their range': b.range,
      'their B': b.bytes,
      agrees,
    };
  });
  console.table(rows);
  return rows.every(({ agrees }) => agrees);
}

const ROUNDS = 10;
// On one core the runtime takes some seconds to reach its last tier.
const SHORT_JOB = ['--iterationTime', '100', '--warmupCount', '60', '--iterationCount', '50'];

const MODES = {
  wall(dir) {
    const ours = timed(() => perfbotOn(join(dir, 'ours'))());
    const theirs = timed(() => ['base', 'head'].map((side) => stockOn(join(dir, side))(ours.cores)));
    console.log(`perfbot ${ours.seconds.toFixed(0)} s, stock ${theirs.seconds.toFixed(0)} s`);
    return ours.seconds <= theirs.seconds / 2;
  },

  // A shared machine's speed wanders by more than 15% in the minutes that one default job takes.
  times(dir) {
    const [perfbot, stock] = [perfbotOn(join(dir, 'ours')), stockOn(join(dir, 'stock'))];
    const rounds = Array.from({ length: ROUNDS }, () => {
      const { cores, figures } = perfbot([], { PERFBOT_BENCHMARK_SECONDS: '5' });
      return [figures, stock(cores, SHORT_JOB)];
    });
    return showAgreement(
      rounds.map(([ours]) => ours),
      rounds.map(([, theirs]) => theirs),
    );
  },

  tiering(dir) {
    const perfbot = perfbotOn(dir);
    // Hexadecimal for the runtime's own 100 ms.
    return showAgreement([perfbot().figures], [perfbot(['--env', 'DOTNET_TC_CallCountingDelayMs=64']).figures]);
  },
};

const mode = MODES[process.argv[2]];
if (!mode) throw new Error(`Name one of ${Object.keys(MODES).join(', ')}.`);
process.exitCode = mode(temporaryFolder()) ? 0 : 1;
