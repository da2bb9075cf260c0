// Sets perfbot beside stock BenchmarkDotNet on six benchmarks. Run it on an idle Linux machine, after `npm run build`:
//   node test/benchmarks/benchmarkdotnet.mjs           times, bytes and wall time against the default job
//   node test/benchmarks/benchmarkdotnet.mjs tiering   perfbot's shortened tiering delay against the runtime's own
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, inProject, perfbotRun, temporaryFolder } from './repository.mjs';

const here = (path) => inProject(`test/benchmarks/${path}`);
const run = (cwd, program, args) => execFileSync(program, args, { cwd, maxBuffer: 2 ** 28, stdio: 'pipe' });
const project = (properties, items) => `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework>${properties}</PropertyGroup><ItemGroup>${items}</ItemGroup>
</Project>`;

function timed(work) {
  const start = performance.now();
  return { ...work(), seconds: (performance.now() - start) / 1000 };
}

function addLibrary(dir) {
  mkdirSync(join(dir, 'Subject'), { recursive: true });
  writeFileSync(join(dir, 'Subject/Subject.csproj'), project('', ''));
  copyFileSync(here('Work.cs'), join(dir, 'Subject/Work.cs'));
}

/** Two commits of the same code, built from an empty cache. */
function perfbot(dir, ...more) {
  addLibrary(dir);
  const [base, head] = [commit(dir), commit(dir, { README: 'Words only.' })];
  const args = ['--base', base, '--head', head, '--snippet', here('Six.cs'), '--sandbox', 'process', ...more];
  const { report, rows: results } = perfbotRun(dir, args);
  const row = (name, metric) => results.find((one) => one.name === name && one.metric === metric);
  return { machine: report.machine, names: [...new Set(results.map(({ name }) => name))], row };
}

/** One side under the default job, with its benchmarks on the given cores. */
function stock(dir, cores) {
  addLibrary(dir);
  const home = join(dir, 'Stock');
  mkdirSync(home);
  const items =
    '<PackageReference Include="BenchmarkDotNet" Version="[0.15.8]" /><ProjectReference Include="../Subject/Subject.csproj" />';
  writeFileSync(join(home, 'Stock.csproj'), project('<OutputType>Exe</OutputType>', items));
  writeFileSync(join(home, 'Program.cs'), 'BenchmarkDotNet.Running.BenchmarkRunner.Run<Six>(args: args);');
  copyFileSync(here('Six.cs'), join(home, 'Six.cs'));
  const mask = String(cores.reduce((bits, core) => bits + 2 ** core, 0));
  run(home, 'dotnet', [
    'run',
    '-c',
    'Release',
    '--disable-build-servers',
    '--',
    '--affinity',
    mask,
    '--exporters',
    'fulljson',
  ]);
  const { Benchmarks } = JSON.parse(
    readFileSync(join(home, 'BenchmarkDotNet.Artifacts/results/Six-report-full.json'), 'utf8'),
  );
  return Object.fromEntries(
    Benchmarks.map((one) => [one.FullName, { ns: one.Statistics.Mean, bytes: one.Memory.BytesAllocatedPerOperation }]),
  );
}

const middle = ({ base, head }) => (base + head) / 2;
const agrees = (ours, theirs) => Math.abs(ours - theirs) <= Math.max(0.3, 0.15 * theirs);
const rounded = (value) => Number(value.toPrecision(4));

function againstStock(dir) {
  const ours = timed(() => perfbot(join(dir, 'ours')));
  const theirs = timed(() => ({
    sides: ['base', 'head'].map((side) => stock(join(dir, side), ours.machine.pinnedCores)),
  }));
  const rows = ours.names.map((name) => {
    const [time, allocated] = [ours.row(name, 'time'), ours.row(name, 'allocated')];
    const [base, head] = theirs.sides.map((side) => side[name]);
    const stockNs = middle({ base: base.ns, head: head.ns });
    return {
      name,
      'perfbot ns': rounded(middle(time)),
      'stock ns': `${rounded(base.ns)}, ${rounded(head.ns)}`,
      ratio: rounded(middle(time) / stockNs),
      'perfbot B': `${allocated.base}, ${allocated.head}`,
      'stock B': `${base.bytes}, ${head.bytes}`,
      verdict: `${time.verdict} (${time.pairs} pairs)`,
      agrees: agrees(middle(time), stockNs) && allocated.base === base.bytes && allocated.head === head.bytes,
    };
  });
  console.table(rows);
  const share = ours.seconds / theirs.seconds;
  console.log(
    `${ours.machine.cpu}: perfbot ${ours.seconds.toFixed(0)} s, stock ${theirs.seconds.toFixed(0)} s, share ${share.toFixed(2)}`,
  );
  return rows.every((row) => row.agrees) && share <= 0.5;
}

function againstOwnDelay(dir) {
  const short = perfbot(join(dir, 'short'));
  // Hexadecimal for the runtime's own 100 ms.
  const long = perfbot(join(dir, 'long'), '--env', 'DOTNET_TC_CallCountingDelayMs=64');
  const rows = short.names.map((name) => {
    const [at10, at100] = [short, long].map(({ row }) => middle(row(name, 'time')));
    return {
      name,
      '10 ms': rounded(at10),
      '100 ms': rounded(at100),
      ratio: rounded(at10 / at100),
      agrees: agrees(at10, at100),
    };
  });
  console.table(rows);
  return rows.every((row) => row.agrees);
}

process.exitCode = (process.argv[2] === 'tiering' ? againstOwnDelay : againstStock)(temporaryFolder()) ? 0 : 1;
