using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

/// <summary>What Linux tells of this process's threads.</summary>
internal static unsafe class Threads
{
    private const int Capacity = 256, NameOffset = 19;

    private static readonly byte* Text = (byte*)NativeMemory.Alloc(Capacity);
    private static readonly nint Folder = Open();

    public static readonly bool HasSchedstat = Folder != 0 && Read(null, "/proc/thread-self/schedstat"u8);

    private static nint Open()
    {
        fixed (byte* path = "/proc/self/task\0"u8) return OperatingSystem.IsLinux() && Environment.Is64BitProcess ? Libc.opendir(path) : 0;
    }

    /// <summary>How long the calling thread has waited for a core.</summary>
    [MethodImpl(AggressiveOptimization)]
    public static long OwnWaitNs() => Read(null, "/proc/thread-self/schedstat"u8) ? SecondNumber() : 0;

    /// <summary>The same for all threads but the main one, which is listed first.</summary>
    [MethodImpl(AggressiveOptimization)]
    public static long OthersWaitNs()
    {
        long total = 0;
        Libc.rewinddir(Folder);
        Next();
        for (byte* thread = Next(); thread != null; thread = Next())
            if (Read(thread, "/schedstat"u8)) total += SecondNumber();
        return total;
    }

    [MethodImpl(AggressiveOptimization)]
    public static bool HasChildren() => Read(null, "/proc/thread-self/children"u8);

    [MethodImpl(AggressiveOptimization)]
    public static bool AnyIsNamed(ReadOnlySpan<byte> prefix)
    {
        if (Folder == 0) return false;
        Libc.rewinddir(Folder);
        for (byte* thread = Next(); thread != null; thread = Next())
        {
            if (!Read(thread, "/comm"u8)) continue;
            int matched = 0;
            while (matched < prefix.Length && Text[matched] == prefix[matched]) matched++;
            if (matched == prefix.Length) return true;
        }
        return false;
    }

    [MethodImpl(AggressiveOptimization)]
    private static byte* Next()
    {
        for (byte* entry = Libc.readdir(Folder); entry != null; entry = Libc.readdir(Folder))
            if (entry[NameOffset] != '.') return entry + NameOffset;
        return null;
    }

    /// <summary>Reads a thread's file, or one with a full path, into Text. False when it is empty or gone.</summary>
    [MethodImpl(AggressiveOptimization)]
    private static bool Read(byte* thread, ReadOnlySpan<byte> file)
    {
        int end = 0;
        for (; thread != null && thread[end] != 0; end++) Text[end] = thread[end];
        foreach (byte one in file) Text[end++] = one;
        Text[end] = 0;

        int descriptor = Libc.openat(Libc.dirfd(Folder), Text, 0);
        if (descriptor < 0) return false;
        nint size = Libc.read(descriptor, Text, Capacity - 1);
        Libc.close(descriptor);
        if (size > 0) Text[size] = 0;
        return size > 0;
    }

    [MethodImpl(AggressiveOptimization)]
    private static long SecondNumber()
    {
        byte* digit = Text;
        while (*digit > ' ') digit++;
        long number = 0;
        for (digit++; *digit > ' '; digit++) number = number * 10 + *digit - '0';
        return number;
    }
}
