import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { sum } from '@perfbot/stats';
import { BENCHMARKDOTNET, dotnetProject } from '../../dotnet-project.mjs';
import { inProject, temporaryFolder } from '../../repository.mjs';
import { inContainer } from '../container.mjs';
import { welch } from '../welch.mjs';

const here = (file) => inProject(`test/benchmarks/accuracy/csharp/${file}`);
const PACKAGES = process.env.NUGET_PACKAGES ?? join(homedir(), '.nuget/packages');
const VERDICTS = { Faster: 'better', Slower: 'worse', Same: 'same' };

// One run with a default job for each side, of which the first is the baseline, as the manual has it.
const PROGRAM = `using BenchmarkDotNet.Configs; using BenchmarkDotNet.Jobs; using BenchmarkDotNet.Running;
Job On(string side) => Job.Default.WithId(side).WithMsBuildArguments("/p:Checkout=" + System.Environment.GetEnvironmentVariable(side));
BenchmarkRunner.Run<Kinds>(DefaultConfig.Instance.AddJob(On("base").AsBaseline()).AddJob(On("head")), args);`;

/** Stock BenchmarkDotNet. The verdict is that of its own Mann-Whitney test, with perfbot's bound for a change as the threshold. */
function stock({ machine, checkouts: [base, head], names }) {
  const home = temporaryFolder();
  const properties = `<OutputType>Exe</OutputType><NuGetAudit>false</NuGetAudit><Checkout>${base}</Checkout>`;
  const items = `${BENCHMARKDOTNET}<ProjectReference Include="$(Checkout)/Subject/Subject.csproj" />`;
  writeFileSync(join(home, 'Stock.csproj'), dotnetProject(properties, items));
  writeFileSync(join(home, 'Program.cs'), PROGRAM);
  copyFileSync(here('Kinds.cs'), join(home, 'Kinds.cs'));
  execFileSync('dotnet', ['restore', '--disable-build-servers'], { cwd: home });

  const mask = String(sum(machine.cores.map((core) => 2 ** core)));
  const options = ['--statisticalTest', '1%', '--affinity', mask, '--exporters', 'fulljson', '--buildTimeout', '600'];
  inContainer(
    { ...machine, cores: machine.allCores },
    {
      folders: [home, base, head, PACKAGES],
      cwd: home,
      env: { base, head, NUGET_PACKAGES: PACKAGES, NuGetAudit: false, DOTNET_NOLOGO: 1 },
    },
    ['dotnet', 'run', '-c', 'Release', '--disable-build-servers', '--', ...options, '--filter', ...names],
  );

  const read = (ending) => readFileSync(join(home, `BenchmarkDotNet.Artifacts/results/Kinds-report${ending}`), 'utf8');
  const table = read('-github.md').split('\n');
  return names.map((name) => {
    const cases = JSON.parse(read('-full.json')).Benchmarks.filter(({ FullName }) => FullName === name);
    const sides = ['base', 'head'].map((job) => cases.find(({ DisplayInfo }) => DisplayInfo.includes(`: ${job}`)));
    const line = table.find((one) => new RegExp(`^\\| ${sides[1].Method} +\\| head `).test(one));
    return {
      name,
      ...welch(
        ...sides.map(({ Statistics: one }) => ({ mean: one.Mean, variance: one.StandardError ** 2, count: one.N })),
      ),
      verdict: VERDICTS[/\b(Faster|Slower|Same)\b/.exec(line)?.[1]] ?? 'inconclusive',
      seconds: sum(cases.flatMap(({ Measurements }) => Measurements.filter(isRun).map((one) => one.Nanoseconds))) / 1e9,
    };
  });
}

/** Its results repeat its actual iterations. */
const isRun = ({ IterationStage }) => IterationStage !== 'Result';

export const csharp = {
  names: ['Kinds.Tiny', 'Kinds.Arithmetic', 'Kinds.Strings', 'Kinds.Query'],

  filesFor: (units) => ({
    'Subject/Subject.csproj': dotnetProject('', ''),
    'Subject/Work.cs': readFileSync(here('Work.cs')),
    'Subject/Units.cs': `namespace Subject; public partial class Work { private int units = ${units}; }`,
  }),

  argumentsFor: (names) => ['--snippet', here('Kinds.cs'), ...names.flatMap((name) => ['--filter', name])],

  // BenchmarkDotNet is restored while building, and the private engine has no network of its own.
  env: {
    PERFBOT_BUILD_NETWORK: 'host',
    ...(process.env.SSL_CERT_FILE && { PERFBOT_CA_BUNDLE: process.env.SSL_CERT_FILE }),
  },

  peers: { BenchmarkDotNet: stock },
};
