using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

/// <summary>For a profile: when the timed stretches ran, and what they used. It allocates nothing on the managed heap.</summary>
internal sealed unsafe class ProfileMeter(bool switchesPerf)
{
    private const int ToPerf = 5, FromPerf = 6, AcknowledgementBytes = 5;
    /// <summary>Later stretches are counted, but their samples are left out.</summary>
    private const int MostWindows = 1 << 16;

    private readonly long* windows = (long*)NativeMemory.Alloc(2 * MostWindows, sizeof(long));
    private int count;
    private long userNs, kernelNs, faults, switches, collections, collectingNs, allocated;

    public static ProfileMeter Start(bool switchesPerf)
    {
        // What these calls load and compile would otherwise fall in the first stretch.
        var dryRun = new ProfileMeter(false);
        dryRun.Open();
        dryRun.Close(0, 0);
        var meter = new ProfileMeter(switchesPerf);
        Channel.Send("""{"type":"profiling"}"""u8);
        return meter;
    }

    [MethodImpl(AggressiveOptimization)]
    public void Open()
    {
        ReadCollector(-1);
        Tell("enable\n"u8);
        ReadUsage(-1);
    }

    [MethodImpl(AggressiveOptimization)]
    public void Close(long start, long end)
    {
        ReadUsage(1);
        Tell("disable\n"u8);
        ReadCollector(1);
        if (count == MostWindows) return;
        windows[2 * count] = Slicer.Nanoseconds(start);
        windows[2 * count + 1] = Slicer.Nanoseconds(end);
        count++;
    }

    public void Report()
    {
        Channel.Add("""{"type":"profiled","notes":[],"windows":["""u8);
        for (int index = 0; index < count; index++)
        {
            Channel.Add(index == 0 ? "["u8 : ",["u8, windows[2 * index]);
            Channel.Add(","u8, windows[2 * index + 1]);
            Channel.Add("]"u8);
        }
        Channel.Add("],\"usage\":{\"collections\":"u8, collections);
        if (Libc.IsThere)
        {
            Channel.Add(",\"userNs\":"u8, userNs);
            Channel.Add(",\"kernelNs\":"u8, kernelNs);
            Channel.Add(",\"pageFaults\":"u8, faults);
            Channel.Add(",\"contextSwitches\":"u8, switches);
        }
        Channel.Add(",\"collectingNs\":"u8, collectingNs);
        Channel.Add(",\"allocated\":"u8, allocated);
        Channel.Send("}}"u8);
    }

    [MethodImpl(AggressiveOptimization)]
    private void ReadCollector(int sign)
    {
        // Every collection includes the youngest generation.
        collections += sign * GC.CollectionCount(0);
        collectingNs += sign * 100 * GC.GetTotalPauseDuration().Ticks;
        allocated += sign * GC.GetTotalAllocatedBytes(precise: true);
    }

    [SkipLocalsInit, MethodImpl(AggressiveOptimization)]
    private void ReadUsage(int sign)
    {
        if (!Libc.IsThere) return;
        long* usage = stackalloc long[Libc.UsageFields];
        Libc.getrusage(Libc.Self, usage);
        userNs += sign * (usage[0] * 1_000_000_000 + (int)usage[1] * 1000L);
        kernelNs += sign * (usage[2] * 1_000_000_000 + (int)usage[3] * 1000L);
        faults += sign * (usage[Libc.MinorFaults] + usage[Libc.MajorFaults]);
        switches += sign * usage[Libc.VoluntarySwitches];
    }

    [SkipLocalsInit, MethodImpl(AggressiveOptimization)]
    private void Tell(ReadOnlySpan<byte> command)
    {
        if (!switchesPerf) return;
        byte* answer = stackalloc byte[AcknowledgementBytes];
        fixed (byte* text = command) Libc.write(ToPerf, text, command.Length);
        while (Libc.read(FromPerf, answer, AcknowledgementBytes) < 0 && Marshal.GetLastSystemError() == Libc.Interrupted) { }
    }
}
