using BenchmarkDotNet.Attributes;

public class Kinds
{
    private readonly Subject.Work work = new();

    [Benchmark] public ulong Tiny() => work.Tiny();
    [Benchmark] public ulong Arithmetic() => work.Arithmetic();
    [Benchmark] public int Strings() => work.Strings();
    [Benchmark] public int Query() => work.Query();
}
