using System.Runtime.CompilerServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

/// <summary>
/// Until the first collection, every allocation lands on a page that the process has never touched, and pays for the
/// fault. A long run pays that once, and a short launch would pay it throughout.
/// </summary>
internal sealed class HeapWarmer
{
    private const int Chunk = 8 * 1024, MostChunks = 32 * 1024;

    private long allocated;
    private byte[]? garbage;

    [MethodImpl(AggressiveOptimization)]
    public void Mark() => allocated = GC.GetAllocatedBytesForCurrentThread();

    /// <summary>Allocates up to the next collection, if the benchmark has allocated since the mark.</summary>
    [MethodImpl(AggressiveOptimization)]
    public void FillIfUsed()
    {
        if (GC.GetAllocatedBytesForCurrentThread() == allocated) return;
        int collections = GC.CollectionCount(0);
        for (int chunk = 0; chunk < MostChunks && GC.CollectionCount(0) == collections; chunk++) garbage = new byte[Chunk];
        GC.KeepAlive(garbage);
    }
}
