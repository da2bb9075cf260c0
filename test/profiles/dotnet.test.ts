import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { arrayOf, project, sharedPipeline } from '../dotnet/scene.js';
import { repository, scratch, writeFiles } from '../pipeline/scene.js';
import { hasDotnet } from '../support/services.js';
import { countersOf, expectPlanted, namesIn, perfPath } from './scene.js';

const loop = (name, rounds) => `[MethodImpl(MethodImplOptions.NoInlining)]
  public static int ${name}(int h) { for (int i = 0; i < ${rounds}; i++) h = h * 31 + i; return h; }`;
const library = (rounds) => ({
  'Acme.csproj': project(),
  'Widget.cs': `using System.Runtime.CompilerServices; namespace Acme;
    public static class Widget { ${loop('Steady', 5000)} ${loop('Planted', rounds)} ${loop('SetUp', 50_000_000)} }`,
});
const code = `using BenchmarkDotNet.Attributes; using Acme;
  public class Bench {
    [GlobalSetup] public void Prepare() => Widget.SetUp(1);
    [Benchmark] public byte[] Work() => new byte[Widget.Steady(1) == Widget.Planted(1) ? 0 : 100];
  }`;

describe.skipIf(!hasDotnet || !perfPath)('C#', () => {
  const run = sharedPipeline();

  test('a planted method leads the profile, from perf and where that is broken from EventPipe', async () => {
    const commits = repository(library(10), library(40_000));
    const broken = writeFiles(scratch(), { perf: '#!/bin/sh\nexit 1\n' });
    chmodSync(join(broken, 'perf'), 0o755);
    const paths = { perf: process.env.PATH, eventpipe: broken + delimiter + process.env.PATH };

    for (const [profiler, PATH] of Object.entries(paths)) {
      const settings = { hostEnv: { ...process.env, PATH } };
      const { comparisons, files, times } = await run(commits, code, { settings, profile: { events: ['task-clock'] } });
      const [profile] = comparisons[0].profiles;

      expectPlanted(profile, files, 'Acme.Widget.Planted', times['Bench.Work']);
      expect(profile).toMatchObject({ profiler, functions: { 0: { file: 'Acme' } } });
      expect(namesIn(files, profile.raw.base).join()).not.toMatch(/SetUp|Perfbot|BenchmarkDotNet/);
      const counters = countersOf(profile);
      expect(counters.allocated).toMatchObject({ base: arrayOf(100), head: arrayOf(100), isChange: false });
      if (profiler === 'perf') expect(counters['task-clock'].head / counters['cpu-time'].head).toBeLessThan(2);
      else expect(profile.notes).toEqual([expect.stringContaining("perf doesn't run here")]);
    }
  }, 400_000);
});
