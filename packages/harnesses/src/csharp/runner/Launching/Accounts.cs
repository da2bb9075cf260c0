using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

/// <summary>The kernel's accounts of one slice, added up over its timed stretches.</summary>
internal sealed unsafe class Accounts
{
    private const int ProcessClock = 2, ThreadClock = 3, Self = 0, Children = -1;
    private const int UsageFields = 18, MinorFaults = 8, VoluntarySwitches = 16;

    private long cpuNs, runNs, waitNs, othersWaitNs, backgroundNs, sleeps, childFaults;
    private long othersCpuAtLastClose = -1;

    /// <param name="followsSetUp">What other threads did since the last stretch was then not the benchmark's work.</param>
    [MethodImpl(AggressiveOptimization)]
    public void Open(bool followsSetUp)
    {
        if (!Threads.HasAccounts) return;
        othersWaitNs -= Threads.OthersWaitNs();
        childFaults -= Usage(Children, MinorFaults);
        sleeps -= Usage(Self, VoluntarySwitches);
        waitNs -= Threads.OwnWaitNs();
        long cpu = Now(ProcessClock), run = Now(ThreadClock);
        cpuNs -= cpu;
        runNs -= run;
        if (!followsSetUp && othersCpuAtLastClose >= 0) backgroundNs += cpu - run - othersCpuAtLastClose;
    }

    [MethodImpl(AggressiveOptimization)]
    public void Close()
    {
        if (!Threads.HasAccounts) return;
        long run = Now(ThreadClock), cpu = Now(ProcessClock);
        cpuNs += cpu;
        runNs += run;
        othersCpuAtLastClose = cpu - run;
        waitNs += Threads.OwnWaitNs();
        sleeps += Usage(Self, VoluntarySwitches);
        childFaults += Usage(Children, MinorFaults);
        othersWaitNs += Threads.OthersWaitNs();
    }

    /// <summary>Adds the accounts to the answer, and starts the next slice's.</summary>
    [MethodImpl(AggressiveOptimization)]
    public void Report()
    {
        if (!Threads.HasAccounts)
        {
            Channel.Add(",\"scheduler\":null"u8);
            return;
        }
        Channel.Add(",\"scheduler\":{\"cpuNs\":"u8, cpuNs);
        Channel.Add(",\"runNs\":"u8, runNs);
        Channel.Add(",\"waitNs\":"u8, waitNs);
        Channel.Add(",\"othersWaitNs\":"u8, othersWaitNs);
        Channel.Add(",\"backgroundNs\":"u8, backgroundNs);
        Channel.Add(",\"slept\":"u8, sleeps > 0);
        Channel.Add(",\"hasChildren\":"u8, childFaults > 0 || Threads.HasChildren());
        Channel.Add("}"u8);
        cpuNs = runNs = waitNs = othersWaitNs = backgroundNs = sleeps = childFaults = 0;
    }

    /// <summary>The CPU time of the calling thread so far.</summary>
    public static long RunNs() => Threads.HasAccounts ? Now(ThreadClock) : 0;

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
        long* usage = stackalloc long[UsageFields];
        Libc.getrusage(who, usage);
        return usage[field];
    }
}
