import { describe, expect, test } from 'vitest';
import { repository } from '../pipeline/scene.js';
import { hasDotnet } from '../support/services.js';
import { arrayOf, isBuiltAgain, project, run, widgets } from './scene.js';

const SUITE = {
  suite: { name: 'micro', params: {}, sourceCommit: null },
  config: 'suites: { micro: { benchmarks: { benchmarkdotnet: bench/Trials.csproj } } }',
};
const runSuite = (commits, request) => run(commits, null, { ...SUITE, ...request });
const USINGS = ['Attributes', 'Configs', 'Jobs', 'Running'].map((name) => `using BenchmarkDotNet.${name};`).join(' ');

describe.skipIf(!hasDotnet)("a repository's own BenchmarkDotNet project", () => {
  test("runs on each side's code, with its config and its files, whatever it asks of its own builds", async () => {
    const files = {
      'Directory.Packages.props': `<Project>
        <PropertyGroup>
          <ManagePackageVersionsCentrally>true</ManagePackageVersionsCentrally>
          <CentralPackageTransitivePinningEnabled>true</CentralPackageTransitivePinningEnabled>
        </PropertyGroup>
        <ItemGroup>
          <PackageVersion Include="BenchmarkDotNet" Version="0.13.12" />
          <PackageVersion Include="Microsoft.CodeAnalysis.CSharp" Version="4.1.0" />
          <PackageVersion Include="BenchmarkDotNet.Diagnostics.Windows" Version="99.0.0" />
          <PackageVersion Include="Acme.Widgets" Version="1.0.0" />
          <GlobalPackageReference Include="MinVer" Version="99.0.0" />
        </ItemGroup></Project>`,
      'src/Widgets.csproj': project({
        properties: `<PackageId>Acme.Widgets</PackageId>
          <SignAssembly>true</SignAssembly><AssemblyOriginatorKeyFile>secret.snk</AssemblyOriginatorKeyFile>`,
        items: '<ProjectReference Include="../rules/Rules.csproj" ReferenceOutputAssembly="false" />',
      }),
      'src/Widget.cs': widgets(false),
      'common/Common.csproj': project({ items: '<PackageReference Include="Acme.Widgets" />' }),
      'rules/Rules.csproj': project({
        properties: '<IsRoslynComponent>true</IsRoslynComponent>',
        target: '<Target Name="Stop" BeforeTargets="Build"><Exec Command="false" /></Target>',
      }),
      'bench/Trials.csproj': project({
        frameworks: '<TargetFrameworks>net48;net99.0</TargetFrameworks>',
        properties: '<OutputType>Exe</OutputType><LangVersion>7.3</LangVersion>',
        items: `<PackageReference Include="BenchmarkDotNet;BenchmarkDotNet.Diagnostics.Windows" />
          <ProjectReference Include="../common/Common.csproj" />
          <None Include="../copied.txt" CopyToOutputDirectory="Always" />`,
      }),
      'copied.txt': '8',
      'bench/beside.txt': '16',
      'bench/Program.cs': `${USINGS}
        namespace Acme.Trials {
          class Program {
            static void Main(string[] args) => BenchmarkSwitcher.FromAssembly(System.Reflection.Assembly.GetEntryAssembly())
              .Run(args, DefaultConfig.Instance.AddDiagnoser(BenchmarkDotNet.Diagnosers.MemoryDiagnoser.Default)
                .AddJob(Job.Default.WithNuGet("Acme.Widgets", "0.9.0"), Job.Default));
          }
          public class Making {
            static int Read(string path) => int.Parse(System.IO.File.ReadAllText(path));
            int length = Read("copied.txt") + Read("beside.txt") + 3 * Read("../../../../../../../../copied.txt");
            [Benchmark] public object Make() => Widgets.Widget.Make() ?? new byte[length];
          }
          public class Lacking {
            public static string[] Texts() => System.IO.File.ReadAllLines("absent.txt");
            [Benchmark, ArgumentsSource(nameof(Texts))] public int Make(string text) => text.Length;
          }
          public class Working { [Benchmark] public int Work() => Widgets.Widget.Work(1); }
        }`,
    };
    const commits = repository(files, { 'src/Widget.cs': widgets(true) });
    const { failures, rowsOf, times, warnings } = await runSuite(commits, { filters: ['Acme.*.Make'] });
    expect(failures).toEqual([]);
    expect(Object.values(rowsOf('allocated'))).toMatchObject([
      { name: 'Making.Make', base: arrayOf(48), head: 24, verdict: 'better' },
    ]);
    expect(Object.keys(times)).toEqual(['Making.Make', 'Lacking.Make']);
    expect(times['Lacking.Make'].failure.excerpt).toContain('absent.txt');
    expect(warnings).toEqual([
      expect.stringMatching(/published package Acme\.Widgets.*src\/Widgets\.csproj took its place/),
      expect.stringMatching(/targets net48, net99\.0, .* built for net\d/),
      expect.stringContaining('NuGet packages'),
    ]);
    expect(await isBuiltAgain(commits, null, SUITE), 'a program in a project that is not built').toBe(false);
  });

  test('runs without an entry point that ends the process, and is told when it can see no change', async () => {
    const files = {
      'bench/Trials.csproj': project({
        properties: '<OutputType>Exe</OutputType>',
        items: '<PackageReference Include="BenchmarkDotNet" Version="0.12.1" />',
      }),
      'bench/Program.cs': `${USINGS} System.Environment.Exit(3);
        public class Bench { [Benchmark] public object Make() => new object(); }`,
    };
    const { failures, said } = await runSuite(repository(files), { filters: ['*Z'] });
    expect(failures).toMatchObject([{ excerpt: 'Bench.Make' }]);
    expect(said).toMatch(/without the entry point's config.*status 3/);
    expect(said).toContain("uses none of the repository's other code");
  });
});
