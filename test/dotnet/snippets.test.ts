import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { git, labelsOf, writeFiles } from '../pipeline/scene.js';
import { hasDotnet } from '../support/services.js';
import { arrayOf, isBuiltAgain, project, run, widgets } from './scene.js';

describe.skipIf(!hasDotnet)('C# snippets', () => {
  const both = { dir: '', commits: [] };
  const headAlone = () => ({ dir: both.dir, commits: both.commits.slice(1) });

  beforeAll(() => {
    both.dir = mkdtempSync(join(tmpdir(), 'perfbot-widgets-'));
    git(both.dir, 'init', '-q');
    for (const isHead of [false, true]) {
      writeFiles(both.dir, { 'src/Widgets/Widgets.csproj': project(), 'src/Widgets/Widget.cs': widgets(isHead) });
      git(both.dir, 'add', '-A');
      git(both.dir, 'commit', '-qm', 'Change');
      both.commits.push(git(both.dir, 'rev-parse', 'HEAD'));
    }
  });
  afterAll(() => rmSync(both.dir, { recursive: true, force: true }));

  test('what the sides return is compared', async () => {
    const code = `using Acme.Widgets;
public class Bench
{
    [Benchmark, Arguments(3)] public async Task<(int, string)> Wrong(int seed) { await Task.Yield(); return (Widget.Work(seed), "é"); }
    [Benchmark] public Guid Varies() => Guid.NewGuid();
}`;
    const { times, failures } = await run(both, code);
    const told = ({ outputsDiffer, warnings }) => [
      outputsDiffer,
      warnings.find((one) => /return|up its input/.test(one)),
    ];
    expect(failures).toEqual([]);
    expect(Object.fromEntries(Object.values(times).map((row) => [row.name, told(row)]))).toEqual({
      'Bench.Wrong(seed: 3)': [true, expect.stringMatching(/returned \{Item1: -?\d+, Item2: "é"\} on main, but/)],
      'Bench.Varies': [false, undefined],
    });
  });

  test('time, memory and machine code are compared, for the benchmarks that the filter names', async () => {
    const code = `using Acme.Widgets;
using BenchmarkDotNet.Attributes;
namespace Trials.Hot;
public class Bench
{
    int seed = 3;
    [Benchmark(Baseline = true)] public int Work() => Widget.Work(seed);
    [Benchmark] public object Make() => Widget.Make();
    [Benchmark] public byte[] Steady() => new byte[1000];
    [Benchmark] public void Nothing() { }
    [Benchmark] public void Unwanted() => throw new Exception();
}`;
    const { failures, times, rowsOf, files, runtime } = await run(both, code, {
      filters: ['Trials.Hot.Bench.W*', '*.make', 'Bench.Steady', 'Bench.Nothing'],
      harnessArguments: ['--memory', '--disasm'],
      settings: { limits: { benchmarkSeconds: 4 } },
    });
    expect(failures).toEqual([]);
    expect(Object.keys(times)).toEqual(['Bench.Work', 'Bench.Make', 'Bench.Steady', 'Bench.Nothing']);
    expect(times['Bench.Work'].verdict).toBe('worse');
    expect(times['Bench.Steady'].warnings.join()).toMatch(/baseline, Bench\.Work: [\d.]+ on main, [\d.]+ on PR/);
    expect(times['Bench.Nothing']).toMatchObject({ verdict: 'same', ratio: null });
    expect(times['Bench.Nothing'].warnings.join()).toContain('empty benchmark');
    expect(rowsOf('allocated')).toMatchObject({
      'Bench.Nothing': { verdict: 'same' },
      'Bench.Work': { base: 0, head: 0, verdict: 'same' },
      'Bench.Make': { base: 0, head: 24, ratio: null, difference: 24, verdict: 'worse', unit: 'B' },
      'Bench.Steady': { base: 1024, head: 1024, ratio: 1, verdict: 'same' },
    });
    expect(Object.keys(rowsOf('gen0'))).toEqual(['Bench.Make', 'Bench.Steady']);
    expect(rowsOf('gen0')['Bench.Steady'].verdict).toMatch(/same|inconclusive/);
    expect(runtime.join('\n')).toMatch(/^BenchmarkDotNet v0\.15\.8\n\.NET \d.* RyuJIT.*\n.*VectorSize=\d+$/);

    expect(files['disassembly/Bench.Work/main.asm']).toMatch(/method Trials\.Hot\.Bench:Work\(\).*\(Tier1\)/);
    expect(files['disassembly/Bench.Work/PR.asm']).toMatch(/optimized using \w+ PGO/);
    expect(files['disassembly/Bench.Work/PR.diff']).toMatch(/^-.*(0x7D0|2000).*\n(.*\n)*\+/m);
    expect(files['disassembly/Bench.Steady/PR.diff']).toBe('The code is the same.\n');
  });

  test('parameters, arguments, set-ups, generics, async and unsafe code need no using lines, may use what only the PR has, and are told of a used-up input', async () => {
    const code = `[MemoryDiagnoser]
public unsafe partial class Kinds
{
    [Params(8, 80)] public int Size;
    [ParamsSource(nameof(Extras))] public int[] Extra { get; set; }
    public static IEnumerable<int[]> Extras() => [new int[16]];
    int length;
    [GlobalSetup] public void Setup() { length = Size + Extra.Length; }
    [GlobalCleanup] public void Cleanup() => Console.WriteLine($"cleaned up {length}");
    [Benchmark] public byte[] Pointer() { int n = length; int* p = &n; return new byte[*p]; }
}
[MemoryDiagnoser]
public partial class Calls
{
    public IEnumerable<object[]> Pairs() { yield return [new StringBuilder("abcd"), 8]; }
    [Benchmark, Arguments("twelve chars", null)] public byte[] Inline(string text, string none) => new byte[text.Length];
    [Benchmark, ArgumentsSource(nameof(Pairs))] public byte[] Sourced(StringBuilder text, int times) => new byte[text.Length * times];
    [Benchmark(OperationsPerInvoke = 4, Description = "a quarter")] public byte[] Several() => new byte[376];
    [Benchmark] public async ValueTask<byte[]> Awaited() { await Task.CompletedTask; return new byte[40]; }
    [GeneratedRegex("a+")] private static partial Regex Letters();
    [Benchmark] public bool Generated() => Letters().IsMatch("baa") && Widget.Shiny() != 0;

    Stack<byte[]> stock = new();
    [IterationSetup(Target = nameof(Consume))] public void Fill() => stock.Push(new byte[5000]);
    [IterationCleanup(Target = nameof(Consume))] public void Check() { if (stock.Count > 0) throw new Exception("not consumed"); }
    [Benchmark] public byte[] Consume() => new byte[stock.Pop().Length / 100];
}
[MemoryDiagnoser, GenericTypeArguments(typeof(byte)), GenericTypeArguments(typeof(long))]
public class Generic<T> { [Benchmark] public T[] Make() => new T[8]; }
public class Idle
{
    [Benchmark] public void Throws()
    {
        throw new InvalidOperationException("no such widget");
    }
}
class Hidden { [Benchmark] public void Unseen() { } }
public sealed class Sealed { [Benchmark] public void Rejected() { } }
public class Inputs
{
    readonly int[] numbers = [5, 3, 9, 1], source = [5, 3, 9, 1], buffer = [5, 3, 9, 1];
    [Benchmark] public Span<int> Sorts() { Array.Sort(numbers); return numbers; }
    [Benchmark] public void Refills() { source.CopyTo(buffer, 0); Array.Sort(buffer); }
}`;
    const { failures, bytes, times, files, warnings } = await run(both, code);
    expect(failures).toEqual([]);
    expect(bytes).toEqual({
      'Kinds.Pointer(Size: 8, Extra: Int32[16])': arrayOf(24),
      'Kinds.Pointer(Size: 80, Extra: Int32[16])': arrayOf(96),
      'Calls.Inline(text: twelve chars, none: null)': arrayOf(12),
      'Calls.Sourced(text: abcd, times: 8)': arrayOf(32),
      '[a quarter] Calls.Several': arrayOf(376) / 4,
      'Calls.Awaited': arrayOf(40),
      'Calls.Generated': 0,
      'Calls.Consume': arrayOf(50),
      'Generic<Byte>.Make': arrayOf(8),
      'Generic<Int64>.Make': arrayOf(64),
    });
    expect(files['logs/PR.txt']).toContain('cleaned up 96');
    expect(times['Idle.Throws'].failure.excerpt).toMatch(
      /^System.InvalidOperationException: no such widget\n +at Idle.Throws\(\) in .*snippet.cs:line 34$/,
    );
    expect(times['Sealed.Rejected'].failure).toMatchObject({ excerpt: expect.stringContaining('sealed') });
    expect(times['Inputs.Sorts'].warnings.join()).toContain('uses up its input (numbers)');
    expect(times['Inputs.Refills'].warnings.join()).not.toMatch(/return|up its input/);
    expect(times['Calls.Generated']).toMatchObject({ verdict: 'added', base: null, head: expect.any(Number) });
    expect(warnings).toEqual([
      expect.stringMatching(/doesn't compile on main.*snippet\.cs\(21,\d+\): error CS0117/),
      expect.stringMatching(/^Hidden is left out: .* must be public/),
    ]);
  });

  test('top-level statements choose the classes, and their config, jobs and variables count', async () => {
    const code = `using BenchmarkDotNet.Configs; using BenchmarkDotNet.Diagnosers; using BenchmarkDotNet.Environments; using BenchmarkDotNet.Jobs;
var config = DefaultConfig.Instance.AddDiagnoser(MemoryDiagnoser.Default)
    .AddJob(Job.ShortRun.WithId("small").WithEnvironmentVariable("JOB", "8"))
    .AddJob(Job.Default.WithId("large").WithEnvironmentVariable("JOB", "800").WithGcConcurrent(false))
    .AddJob(Job.Default.WithRuntime(ClrRuntime.Net48));
BenchmarkRunner.Run<Bench>(config);
[RankColumn]
public class Bench
{
    static int Read(string name) => int.Parse(Environment.GetEnvironmentVariable(name));
    int length = Read("JOB") + Read("COMMENT") + (System.Runtime.GCSettings.LatencyMode == System.Runtime.GCLatencyMode.Batch ? 8000 : 0);
    [Benchmark] public byte[] Make() => new byte[length];
}
public class Other { [Benchmark] public void Unasked() { } }`;
    const { failures, bytes, said } = await run(headAlone(), code, {
      env: { COMMENT: '80' },
      harnessArguments: ['--exporters', 'json', '--join', '--affinity', '1'],
    });
    expect(failures).toEqual([]);
    expect(bytes).toEqual({ '[small] Bench.Make': arrayOf(88), '[large] Bench.Make': arrayOf(8880) });
    for (const unused of [
      'Other',
      'IterationCount',
      '.NET Framework 4.8',
      'JsonExporter',
      'columns',
      '--join',
      'Affinity',
    ])
      expect(said).toContain(unused);
    expect(said).toContain("uses none of the repository's libraries");
  });

  test("what needs BenchmarkDotNet's own engine gets whole launches of it, in pairs", async () => {
    const code = `using Acme.Widgets; using BenchmarkDotNet.Engines;
namespace Trials
{
    static class Program { static void Main(string[] args) => BenchmarkSwitcher.FromAssembly(typeof(Program).Assembly).Run(args); }
    [SimpleJob(RunStrategy.ColdStart), MemoryDiagnoser, ExceptionDiagnoser]
    public class Bench
    {
        [Benchmark] public object Make()
        {
            try { throw new Exception(); } catch { }
            Thread.Sleep(Widget.Make() is null ? 1 : 100);
            return null;
        }
    }
}`;
    const { failures, times, rowsOf, samples, said } = await run(both, code, {
      harnessArguments: ['--iterationCount', '3'],
    });
    expect(failures).toEqual([]);
    expect(times['Bench.Make'].head).toBeGreaterThan(90e6);
    expect(rowsOf('allocated')['Bench.Make']).toMatchObject({ difference: 24 });
    expect(rowsOf('exceptions')['Bench.Make']).toMatchObject({ base: 1, head: 1, verdict: 'same' });
    const firstLaunch = samples.filter(({ pair, side, phase }) => pair === 0 && side === 'head' && phase === 'measure');
    expect(firstLaunch.map(({ operations }) => operations)).toEqual([1, 1, 1]);
    expect(said).toMatch(/--iterationCount needs BenchmarkDotNet's own engine/);
  });

  test('a mistake that both sides find is said once, with its line', async () => {
    const code = 'public class Bench\r\n{\r\n    [Benchmark] public int Wrong() => "text";\r\n}';
    const { failures } = await run(both, code);
    expect(failures).toMatchObject([{ step: 'compile', message: "The snippet doesn't compile." }]);
    expect(labelsOf(failures[0])).toEqual(['main', 'PR']);
    expect(failures[0].excerpt).toMatch(/^snippet\.cs\(3,39\): error CS0029: .*\n +\[Benchmark\] public int Wrong/);
    expect(await isBuiltAgain(both, code), 'a base that its commit fixes').toBe(false);
  });

  test.each([
    ['public sealed class Bench { [Benchmark] public void A() { } }', {}, /rejects the benchmarks.*sealed/s],
    ['public class Bench { }', {}, /no benchmarks.*\[Benchmark\]/s],
    ['class A { }', { harnessArguments: ['--runtimes', 'net99'] }, /rejects the options.*"net99" is invalid/s],
    ['class A { }', { harnessArguments: ['--artifacts', 'out'] }, /--artifacts names a path/],
  ])('refusal %# names its cause', async (code, request, reason) => {
    const { failures } = await run(headAlone(), code, request);
    expect(failures.map(({ message, excerpt }) => `${message}\n${excerpt}`)).toEqual([expect.stringMatching(reason)]);
  });
});
