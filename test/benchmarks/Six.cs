using System.Linq;
using System.Collections.Generic;
using BenchmarkDotNet.Attributes;
using Subject;

[MemoryDiagnoser]
public class Six
{
    private ulong state = 1;
    private readonly int[] few = Work.Numbers(1_000), some = Work.Numbers(20_000), many = Work.Numbers(200_000);
    private readonly int[] scratch = new int[200_000];
    private readonly IEnumerable<int> sequence = Work.Numbers(200).ToList();

    [Benchmark] public ulong Mix() => state = Work.Mix(state);
    [Benchmark] public string Format() => Work.Format(few[1], few[2]);
    [Benchmark] public int Query() => Work.Query(sequence);
    [Benchmark] public int Index() => Work.Index(few);
    [Benchmark] public int Join() => Work.Join(some);
    [Benchmark] public int[] Sort() => Work.Sort(many, scratch);
}
