using System.Runtime.CompilerServices;
using BenchmarkDotNet.Engines;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

[Flags]
internal enum Counted { Nothing = 0, Allocations = 1, Collections = 2, Threading = 4, Exceptions = 8 }

/// <summary>What BenchmarkDotNet's diagnosers count, from the same sources, over the timed stretches of one slice.</summary>
internal sealed class Counters(Counted counted)
{
    private long allocated, gen0, gen1, gen2, workItems, contentions, exceptions;
    private long thrown;

    public void Listen()
    {
        if ((counted & Counted.Exceptions) != 0) AppDomain.CurrentDomain.FirstChanceException += (_, _) => Interlocked.Increment(ref thrown);
    }

    [MethodImpl(AggressiveOptimization)]
    public void Open() => Read(-1);

    [MethodImpl(AggressiveOptimization)]
    public void Close() => Read(1);

    [MethodImpl(AggressiveOptimization)]
    public void Clear() => allocated = gen0 = gen1 = gen2 = workItems = contentions = exceptions = 0;

    /// <summary>Takes the counts of BenchmarkDotNet's own engine, and returns the operations that they cover.</summary>
    public long Adopt(RunResults results)
    {
        GcStats memory = results.GCStats;
        allocated = memory.GetTotalAllocatedBytes(excludeAllocationQuantumSideEffects: false) ?? 0;
        (gen0, gen1, gen2) = (memory.Gen0Collections, memory.Gen1Collections, memory.Gen2Collections);
        (workItems, contentions) = (results.ThreadingStats.CompletedWorkItemCount, results.ThreadingStats.LockContentionCount);
        exceptions = (long)Math.Round(results.ExceptionFrequency * memory.TotalOperations);
        return memory.TotalOperations;
    }

    [MethodImpl(AggressiveOptimization)]
    private void Read(int sign)
    {
        if ((counted & Counted.Threading) != 0)
        {
            workItems += sign * ThreadPool.CompletedWorkItemCount;
            contentions += sign * Monitor.LockContentionCount;
        }
        if ((counted & Counted.Allocations) != 0)
        {
            allocated += sign * GC.GetTotalAllocatedBytes(precise: true);
            gen0 += sign * GC.CollectionCount(0);
            gen1 += sign * GC.CollectionCount(1);
            gen2 += sign * GC.CollectionCount(2);
        }
        exceptions += sign * thrown;
    }

    /// <summary>Adds the counts to the answer, and starts the next slice's.</summary>
    [MethodImpl(AggressiveOptimization)]
    public void Report(long operations)
    {
        if (counted == Counted.Nothing || operations == 0) return;
        Channel.Add(",\"counts\":{\"operations\":"u8, operations);
        if ((counted & Counted.Allocations) != 0) Channel.Add(",\"allocated\":"u8, allocated);
        if ((counted & Counted.Collections) != 0)
        {
            Channel.Add(",\"gen0\":"u8, gen0);
            Channel.Add(",\"gen1\":"u8, gen1);
            Channel.Add(",\"gen2\":"u8, gen2);
        }
        if ((counted & Counted.Threading) != 0)
        {
            Channel.Add(",\"workItems\":"u8, workItems);
            Channel.Add(",\"contentions\":"u8, contentions);
        }
        if ((counted & Counted.Exceptions) != 0) Channel.Add(",\"exceptions\":"u8, exceptions);
        Channel.Add("}"u8);
        Clear();
    }
}
