using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

/// <summary>The kernel's counters at the start and the end of a slice, each added up over its timed stretches.</summary>
internal sealed unsafe class Readings
{
    private const int ProcessClock = 2, ThreadClock = 3;

    private struct Reading { public long CpuNs, RunNs, WaitNs, Sleeps, OthersWaitNs, ChildFaults; }

    private Reading start, end;

    /// <summary>The costly counters are always read, since here that makes no garbage and nothing to compile.</summary>
    [MethodImpl(AggressiveOptimization)]
    public void Open()
    {
        if (!Threads.HasSchedstat) return;
        start.OthersWaitNs += Threads.OthersWaitNs();
        start.ChildFaults += Usage(Libc.Children, Libc.MinorFaults);
        start.Sleeps += Usage(Libc.Self, Libc.VoluntarySwitches);
        start.WaitNs += Threads.OwnWaitNs();
        start.CpuNs += Now(ProcessClock);
        start.RunNs += Now(ThreadClock);
    }

    [MethodImpl(AggressiveOptimization)]
    public void Close()
    {
        if (!Threads.HasSchedstat) return;
        end.RunNs += Now(ThreadClock);
        end.CpuNs += Now(ProcessClock);
        end.WaitNs += Threads.OwnWaitNs();
        end.Sleeps += Usage(Libc.Self, Libc.VoluntarySwitches);
        end.ChildFaults += Usage(Libc.Children, Libc.MinorFaults);
        end.OthersWaitNs += Threads.OthersWaitNs();
    }

    /// <summary>Adds the readings to the answer, and starts the next slice's.</summary>
    [MethodImpl(AggressiveOptimization)]
    public void Report(bool areSums)
    {
        if (!Threads.HasSchedstat) return;
        Channel.Add(",\"readings\":{\"areSums\":"u8, areSums);
        Add(",\"start\":{\"cpuNs\":"u8, start);
        Add("},\"end\":{\"cpuNs\":"u8, end);
        Channel.Add("},\"hasRunningChild\":"u8, Threads.HasChildren());
        Channel.Add("}"u8);
        start = end = default;
    }

    [MethodImpl(AggressiveOptimization)]
    private static void Add(ReadOnlySpan<byte> json, in Reading reading)
    {
        Channel.Add(json, reading.CpuNs);
        Channel.Add(",\"runNs\":"u8, reading.RunNs);
        Channel.Add(",\"waitNs\":"u8, reading.WaitNs);
        Channel.Add(",\"sleeps\":"u8, reading.Sleeps);
        Channel.Add(",\"othersWaitNs\":"u8, reading.OthersWaitNs);
        Channel.Add(",\"childFaults\":"u8, reading.ChildFaults);
    }

    /// <summary>The CPU time of the calling thread so far.</summary>
    public static long RunNs() => Threads.HasSchedstat ? Now(ThreadClock) : 0;

    [MethodImpl(AggressiveOptimization)]
    private static long Now(int clock)
    {
        long* time = stackalloc long[2];
        Libc.clock_gettime(clock, time);
        return time[0] * 1_000_000_000 + time[1];
    }

    [SkipLocalsInit, MethodImpl(AggressiveOptimization)]
    private static long Usage(int who, int field)
    {
        long* usage = stackalloc long[Libc.UsageFields];
        Libc.getrusage(who, usage);
        return usage[field];
    }
}
