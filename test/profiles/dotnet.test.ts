import { describe, expect, test } from 'vitest';
import { arrayOf, project, run } from '../dotnet/scene.js';
import { repository } from '../pipeline/scene.js';
import { hasDotnet, hasEngine } from '../support/services.js';
import { countersOf, expectPlanted, namesIn, perfPath } from './scene.js';

const loop = (name, rounds) =>
  `public static int ${name}(int h) { for (int i = 0; i < ${rounds}; i++) h = h * 31 + i; return h; }`;
const library = (rounds, more) => ({
  'Acme.csproj': project(more),
  'Widget.cs': `namespace Acme;
    public static class Widget { ${loop('Steady', 5000)} ${loop('Planted', rounds)} ${loop('SetUp', 50_000_000)} }`,
});
const code = `using BenchmarkDotNet.Attributes; using Acme;
  public class Bench {
    [GlobalSetup] public void Prepare() => Widget.SetUp(1);
    [Benchmark] public byte[] Work() => new byte[Widget.Steady(1) == Widget.Planted(1) ? 0 : 100];
  }`;

describe.skipIf(!hasDotnet)('a planted C# method leads the profile', () => {
  async function profileIn(sandbox, more) {
    const commits = repository(library(10, more), library(40_000, more));
    const { comparisons, files, times, log } = await run(commits, code, {
      sandbox,
      profile: { events: ['task-clock'] },
    });
    const [profile] = comparisons[0].profiles;

    expectPlanted(profile, files, 'Acme.Widget.Planted', times['Bench.Work']);
    expect(profile.functions[0].file).toBe('Acme');
    expect(namesIn(files, profile.raw.base).join()).not.toMatch(/SetUp|Perfbot|BenchmarkDotNet/);
    expect(countersOf(profile).allocated).toMatchObject({ base: arrayOf(100), head: arrayOf(100), isChange: false });
    return { ...profile, log };
  }

  test.skipIf(!perfPath)('from perf', { timeout: 400_000 }, async () => {
    const profile = await profileIn('process');
    const counters = countersOf(profile);
    expect(profile.profiler).toBe('perf');
    expect(counters['task-clock'].head / counters['cpu-time'].head).toBeLessThan(2);
  });

  test.skipIf(!hasEngine)(
    'from EventPipe, in containers that have no perf, and share their packages',
    { timeout: 400_000 },
    async () => {
      // A side's own restore, which has the sources beside it, must find its packages there already.
      const lacks = `Exists('Widget.cs') And !Exists('$(NUGET_PACKAGES)/newtonsoft.json')`;
      const target = `<Target Name="Check" BeforeTargets="CollectPackageReferences"><Error Condition="${lacks}" /></Target>`;
      const items = '<PackageReference Include="Newtonsoft.Json" Version="13.0.1" />';
      expect(await profileIn('docker', { items, target })).toMatchObject({
        log: expect.stringContaining('[PR] Using the packages that were installed for another side'),
        profiler: 'eventpipe',
        notes: [expect.stringContaining('the image lacks perf')],
      });
    },
  );
});
