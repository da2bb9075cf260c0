using System.Diagnostics;
using System.Runtime;
using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

/// <summary>
/// Tells when tiered compilation is over. The runtime promotes a method after a delay and 30 calls, on a thread that
/// exists only while it has a delay to wait for or a method to compile. So when the benchmark has been called that
/// often with no such thread about, and nothing was compiled, no method on its path has a tier left to climb.
/// </summary>
internal sealed class JitMonitor
{
    public const int CallsToPromote = 32;
    /// <summary>Covers the delay where threads can't be seen, and methods that only some calls reach.</summary>
    private const long LeastQuietNs = 20_000_000;
    /// <summary>A slow benchmark spends its time in loops and callees, which are promoted within a few calls.</summary>
    private const long MostQuietNs = 500_000_000;

    private long compiled = -1, quietCalls, quietNs, quietSince;

    public bool IsCompiling { [MethodImpl(AggressiveOptimization)] get; private set; } = true;

    [MethodImpl(AggressiveOptimization)]
    public void Observe(long calls, long wallNs)
    {
        // What the benchmark's own thread compiles, such as an expression tree in every call, is part of its work.
        long inBackground = JitInfo.GetCompiledMethodCount(currentThread: false) - JitInfo.GetCompiledMethodCount(currentThread: true);
        long now = Stopwatch.GetTimestamp();
        if (inBackground != compiled || Threads.AnyIsNamed(".NET Tiered"u8))
        {
            (compiled, quietCalls, quietNs, quietSince) = (inBackground, 0, 0, now);
            return;
        }
        quietCalls += calls;
        quietNs += wallNs;
        if (Slicer.Nanoseconds(now - quietSince) >= LeastQuietNs && (quietCalls >= CallsToPromote || quietNs >= MostQuietNs)) IsCompiling = false;
    }
}
