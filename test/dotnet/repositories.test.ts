import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { repository, runOnce } from '../pipeline/scene.js';
import { hasDotnet } from '../support/services.js';
import { arrayOf, isBuiltAgain, project, run } from './scene.js';

const BROKEN = 'this is not C#';
const snippet = (body) => `[MemoryDiagnoser] public class Bench { [Benchmark] public object Make() => ${body}; }`;

describe.skipIf(!hasDotnet)('.NET repositories', () => {
  test('only the libraries are built, whatever the repository asks of its own builds, and afresh where they run programs', async () => {
    const files = {
      'global.json': { sdk: { version: '6.0.100', rollForward: 'disable' } },
      'Directory.Build.props': `<Project><PropertyGroup>
        <TreatWarningsAsErrors>true</TreatWarningsAsErrors><Nullable>enable</Nullable><UseArtifactsOutput>true</UseArtifactsOutput>
      </PropertyGroup></Project>`,
      'Directory.Packages.props': `<Project>
        <PropertyGroup><ManagePackageVersionsCentrally>true</ManagePackageVersionsCentrally></PropertyGroup>
        <ItemGroup><PackageVersion Include="Newtonsoft.Json" Version="13.0.1" /></ItemGroup>
      </Project>`,
      "src/Json & (co's)/Acme.Json.csproj": project({
        frameworks:
          '<TargetFrameworks>net48;net9.0-ios;net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFrameworks>',
        items: '<PackageReference Include="Newtonsoft.Json" />',
        target: '<Target Name="Stamp" BeforeTargets="Build"><Exec Command="true" /></Target>',
      }),
      "src/Json & (co's)/Text.cs": `namespace Acme; public static partial class Text {
        [System.Text.RegularExpressions.GeneratedRegex("a")] private static partial System.Text.RegularExpressions.Regex Letter();
        #if !DEBUG
        public static int Length = Newtonsoft.Json.JsonConvert.SerializeObject(new[] { 100, 20 }).Length;
        #endif
        public static string Warned = null; }`,
      'src/Tool/Tool.csproj': project({ properties: '<OutputType>Exe</OutputType>' }),
      'src/Rules/Rules.csproj': project({ properties: '<IsRoslynComponent>true</IsRoslynComponent>' }),
      'src/Specs/Specs.csproj': project({ items: '<PackageReference Include="xunit" />' }),
      'samples/Shop/Shop.csproj': project(),
      ...Object.fromEntries(
        ['src/Tool', 'src/Rules', 'src/Specs', 'samples/Shop'].map((dir) => [`${dir}/A.cs`, BROKEN]),
      ),
    };
    const code = snippet('new byte[Acme.Text.Length * (int)Newtonsoft.Json.Formatting.Indented]');
    const commits = repository(files);
    const { failures, bytes, warnings } = await run(commits, code);
    expect(failures).toEqual([]);
    expect(bytes).toEqual({ 'Bench.Make': arrayOf('[100,20]'.length) });
    expect(warnings).toEqual([expect.stringMatching(/^global\.json pins the \.NET SDK to 6\.0\.100.* 8 or later/)]);
    expect(await isBuiltAgain(commits, code)).toBe(true);
  });

  test('a source generator that goes by hashes writes the same program for both sides', async () => {
    const files = {
      'Tables/Tables.csproj': project({
        properties: '<IsRoslynComponent>true</IsRoslynComponent>',
        items: '<Reference Include="$(RoslynTargetsPath)/bincore/Microsoft.CodeAnalysis.dll" />',
      }),
      'Tables/Generator.cs': `using Microsoft.CodeAnalysis;
        [Generator] public class Generator : IIncrementalGenerator {
          static int Length = 8 * (("a".GetHashCode() ^ System.HashCode.Combine(1)) & 0xfff);
          public void Initialize(IncrementalGeneratorInitializationContext context) => context.RegisterPostInitializationOutput(
            output => output.AddSource("Table", "public class Table { public static int Length = " + Length + "; }")); }`,
      'Core/Core.csproj': project({
        items:
          '<ProjectReference Include="../Tables/Tables.csproj" OutputItemType="Analyzer" ReferenceOutputAssembly="false" />',
      }),
    };
    const { failures, rowsOf } = await run(
      repository(files, { 'Core/Other.cs': '' }),
      snippet('new byte[Table.Length]'),
    );
    expect(failures).toEqual([]);
    expect(rowsOf('allocated')['Bench.Make']).toMatchObject({ difference: 0, verdict: 'same' });
  });

  test('a PR that asks for an SDK that is not there gets no verdict', async () => {
    const sides = repository({ 'Core.csproj': project() }, { 'global.json': { sdk: { version: '99.0.100' } } });
    const { failures, times } = await run(sides, snippet('null'));
    expect([failures, times]).toMatchObject([
      [{ message: expect.stringContaining('PR pins 99.0.100 in global.json') }],
      {},
    ]);
  });

  test('two libraries of one name need the setting, and a floating version is restored afresh', async () => {
    // The package's assembly has that name too, and must not take the place of the repository's.
    const properties = '<AssemblyName>Newtonsoft.Json</AssemblyName><PackageId>Core</PackageId>';
    const twins = repository({
      'a/Core.csproj': project({
        properties,
        items: '<PackageReference Include="Newtonsoft.Json" Version="13.0.*" />',
      }),
      'a/A.cs': 'public class Core { public static int Length = 64; }',
      'b/Core.csproj': project({ properties }),
      'b/B.cs': BROKEN,
    });
    const code = snippet('new byte[Core.Length]');
    expect((await run(twins, code)).failures).toMatchObject([
      { step: 'build', message: expect.stringContaining('dotnet.projects'), excerpt: 'a/Core.csproj\nb/Core.csproj' },
    ]);
    const request = { config: 'dotnet:\n  projects: ./a/Core.csproj' };
    expect((await run(twins, code, request)).bytes).toEqual({ 'Bench.Make': arrayOf(64) });
    expect(await isBuiltAgain(twins, code, request)).toBe(true);
  });

  test("the operator's mirror replaces the repository's sources", async () => {
    const asked = [];
    const mirror = createServer((request, response) => {
      asked.push(request.url);
      const resources = [{ '@id': `http://${request.headers.host}/packages/`, '@type': 'PackageBaseAddress/3.0.0' }];
      if (request.url === '/index.json') response.end(JSON.stringify({ version: '3.0.0', resources }));
      else response.writeHead(404).end();
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void mirror.close());
    await once(mirror, 'listening');
    const files = {
      'nuget.config': '<configuration><packageSources><clear /></packageSources></configuration>',
      'Core.csproj': project({ items: '<PackageReference Include="Acme.Absent" Version="1.0.0" />' }),
    };
    // The mirror has nothing, so the runner must be in the cache already.
    await run(repository({}), '{');
    const nugetSource = `http://127.0.0.1:${mirror.address().port}/index.json`;
    const { failures } = await run(repository(files), snippet('null'), {
      settings: { mirrors: { nuget: nugetSource } },
    });
    expect(asked).toContain('/packages/acme.absent/index.json');
    expect(failures).toMatchObject([{ step: 'build', excerpt: expect.stringMatching(/NU1101.*Acme\.Absent/) }]);
  });

  describe('that is a runtime', () => {
    // It lays out the installed runtime, and builds one of the framework's assemblies from its own source.
    const BUILD = `root=$(dirname "$(readlink -f "$(command -v dotnet)")")
version=$(dotnet --list-runtimes | sed -n 's/^Microsoft.NETCore.App \\([^ ]*\\) .*/\\1/p' | tail -n 1)
sdk=$(dotnet --list-sdks | tail -n 1 | cut -d ' ' -f 1)
framework=out/42/shared/Microsoft.NETCore.App/42.0.0-dev
mkdir -p "$framework"
cp -RL "$root/dotnet" "$root/host" out/42
cp -RL "$root/shared/Microsoft.NETCore.App/$version/." "$framework"
dotnet "$root/sdk/$sdk/Roslyn/bincore/csc.dll" -nologo -optimize -target:library HttpUtility.cs \\
  -reference:"$framework/System.Private.CoreLib.dll" -out:"$framework/System.Web.HttpUtility.dll"`;
    const source = (length, more = '') => `[assembly: System.Reflection.AssemblyVersion("42.0.0.0")]
      namespace System.Web { public static class HttpUtility {
        public static byte[] UrlEncodeToBytes(string text) => new byte[${length}]; ${more} } }`;
    const config = 'build: sh -e build.sh\nruntime: out/*/dotnet';

    test('runs the snippet on each side, compiled against its own assemblies', async () => {
      const runtime = repository(
        { 'build.sh': BUILD, 'HttpUtility.cs': source(8), 'Part.csproj': BROKEN },
        { 'HttpUtility.cs': source(80, 'public static byte[] Shiny() => new byte[800];') },
      );
      const changed = await run(runtime, snippet('System.Web.HttpUtility.UrlEncodeToBytes("")'), { config });
      expect([changed.failures, changed.warnings]).toEqual([[], []]);
      expect(changed.rowsOf('allocated')['Bench.Make']).toMatchObject({
        base: arrayOf(8),
        head: arrayOf(80),
        verdict: 'worse',
      });

      const added = await run(runtime, snippet('System.Web.HttpUtility.Shiny()'), { config });
      expect(added.rowsOf('allocated')['Bench.Make']).toMatchObject({ head: arrayOf(800), verdict: 'added' });
      expect(added.log).not.toContain('Building');
    });

    test('is not built for a snippet with a typo', async () => {
      const { failures, log } = await run(repository({}, {}), 'class Bench\n{\n    int x = ;\n}', { config });
      expect(failures).toMatchObject([
        { step: 'compile', excerpt: expect.stringMatching(/^snippet\.cs\(3,13\): error CS1525/) },
      ]);
      expect(log).not.toContain('Fetching');
    });
  });
});

describe('a repository that builds Node', () => {
  const config = 'build: sh -e build.sh\nruntime: out/node';
  const files = (rounds) => ({
    'build.sh': `mkdir out; cp "$(command -v node)" out/node-core; cp node.sh out/node; chmod +x out/node`,
    'node.sh': '#!/bin/sh\nexec "$0-core" --require "$(dirname "$0")/../lib.cjs" "$@"',
    'lib.cjs': `globalThis.digest = (seed) => { for (let i = 0; i < ${rounds}; i++) seed = (seed * 31 + i) | 0; return seed; };`,
  });

  test('runs the snippet on the executable of each side', async () => {
    const code =
      "if (!process.execPath.endsWith('out/node-core')) throw process.execPath;\nbench('digest', () => digest(1));";
    const { failures, warnings, rows } = await runOnce(repository(files(1000), files(20_000)), code, {
      request: { config },
    });
    expect([failures, warnings]).toEqual([[], []]);
    expect(rows.digest.ratio).toBeGreaterThan(3);
  });

  test.each([
    ["import 'later';\nbench('a', () => 1 +* 2);", config, /snippet\.js:2:/],
    ["bench('a', () => 1);", 'build: exit 1\nruntime: out/corerun', /builds corerun, which can't run JavaScript/],
  ])('is not built for mistake %#', async (code, config, reason) => {
    const { failures, log } = await runOnce(repository({}), code, { request: { config } });
    expect(failures.map(({ message, excerpt }) => message + excerpt)).toEqual([expect.stringMatching(reason)]);
    expect(log).not.toContain('Fetching');
  });

  test('is told when its build yields no executable', async () => {
    const request = { config: 'build: mkdir out\nruntime: out/node' };
    const { failures } = await runOnce(repository({}), "bench('a', () => 1);", { request });
    expect(failures).toMatchObject([{ step: 'build', message: expect.stringContaining('no executable at out/node') }]);
  });
});
