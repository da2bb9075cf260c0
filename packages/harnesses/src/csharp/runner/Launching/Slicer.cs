using System.Diagnostics;
using System.Runtime.CompilerServices;
using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Jobs;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

/// <summary>Times slices of the loops that BenchmarkDotNet generated.</summary>
internal sealed class Slicer
{
    private readonly Action<long> workload, workloadUnrolled, overhead, overheadUnrolled;
    private readonly Action setUp, cleanUp;
    private readonly long unrollFactor, operationsPerInvoke;
    /// <summary>The calls between an iteration's set-up and its clean-up. 0 when the benchmark has neither.</summary>
    private readonly long callsPerIteration;
    private readonly bool forcesCollections;
    private readonly Counters counters;
    private readonly Readings readings = new();
    private readonly JitMonitor jit = new();
    private readonly HeapWarmer heap = new();

    public Slicer(EngineParameters parameters, LaunchSettings settings, Counters counters)
    {
        Job job = parameters.TargetJob;
        (workload, workloadUnrolled) = (parameters.WorkloadActionNoUnroll, parameters.WorkloadActionUnroll);
        (overhead, overheadUnrolled) = (parameters.OverheadActionNoUnroll, parameters.OverheadActionUnroll);
        (setUp, cleanUp) = (parameters.IterationSetupAction, parameters.IterationCleanupAction);
        unrollFactor = job.Run.UnrollFactor;
        operationsPerInvoke = parameters.OperationsPerInvoke;
        callsPerIteration = settings.CallsPerIteration;
        forcesCollections = job.Environment.Gc.Force;
        this.counters = counters;
    }

    /// <summary>Only a profiled launch has one.</summary>
    public ProfileMeter? Meter;

    public bool IsCompiling => jit.IsCompiling;

    [MethodImpl(AggressiveInlining | AggressiveOptimization)]
    public static long Nanoseconds(long ticks) => (long)(ticks * (1e9 / Stopwatch.Frequency));

    [MethodImpl(AggressiveOptimization)]
    public void Collect()
    {
        if (!forcesCollections) return;
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
        // Every collection wakes finalizers of the framework, which would otherwise run and allocate in the timed calls.
        GC.WaitForPendingFinalizers();
    }

    [MethodImpl(AggressiveOptimization)]
    public void Answer(Request request)
    {
        long wallNs = Run(request.Count, request.IsEmpty);
        long operations = CallsIn(request.Count) * operationsPerInvoke;
        Channel.Add("{\"type\":\"timed\",\"operations\":"u8, operations);
        Channel.Add(",\"operationsPerCall\":"u8, operationsPerInvoke);
        Channel.Add(",\"wallNs\":"u8, wallNs);
        Channel.Add(",\"compiling\":"u8, jit.IsCompiling);
        readings.Report(areSums: callsPerIteration > 0);
        counters.Report(operations);
        Channel.Send("}"u8);
    }

    /// <summary>Runs `count` calls, or as many iterations, and returns their time.</summary>
    [MethodImpl(AggressiveOptimization)]
    public long Run(long count, bool isEmpty)
    {
        bool isWarmingUp = jit.IsCompiling && !isEmpty;
        if (isWarmingUp) WarmUpHarness();
        long wallNs = callsPerIteration == 0 ? Time(count, isEmpty) : Iterate(count, isEmpty);
        if (isWarmingUp) jit.Observe(CallsIn(count), wallNs);
        if (isWarmingUp && !jit.IsCompiling && callsPerIteration == 0) heap.FillIfUsed();
        else if (isWarmingUp) heap.Mark();
        return wallNs;
    }

    [MethodImpl(AggressiveOptimization)]
    private long CallsIn(long count) => callsPerIteration == 0 ? count : count * callsPerIteration;

    [MethodImpl(AggressiveOptimization)]
    private long Iterate(long iterations, bool isEmpty)
    {
        long wallNs = 0;
        for (long iteration = 0; iteration < iterations; iteration++)
        {
            if (!isEmpty)
            {
                setUp();
                Collect();
            }
            wallNs += Time(callsPerIteration, isEmpty);
            if (!isEmpty) cleanUp();
        }
        return wallNs;
    }

    [MethodImpl(NoInlining | AggressiveOptimization)]
    private long Time(long calls, bool isEmpty)
    {
        var (single, unrolled) = isEmpty ? (overhead, overheadUnrolled) : (workload, workloadUnrolled);
        long rounds = calls / unrollFactor, rest = calls % unrollFactor;
        counters.Open();
        readings.Open();
        Meter?.Open();
        long start = Stopwatch.GetTimestamp();
        if (rounds > 0) unrolled(rounds);
        if (rest > 0) single(rest);
        long end = Stopwatch.GetTimestamp();
        Meter?.Close(start, end);
        readings.Close();
        counters.Close();
        return Nanoseconds(end - start);
    }

    /// <summary>Lets the empty method and the harness climb the tiers along with the benchmark, not while it is measured.</summary>
    [MethodImpl(AggressiveOptimization)]
    private void WarmUpHarness()
    {
        workload(0);
        workloadUnrolled(0);
        overheadUnrolled(1);
        overhead(JitMonitor.CallsToPromote);
        for (int call = 0; call < JitMonitor.CallsToPromote; call++)
        {
            counters.Open();
            counters.Close();
            Stopwatch.GetTimestamp();
            heap.Mark();
            System.Runtime.JitInfo.GetCompiledMethodCount();
        }
        counters.Clear();
    }
}
