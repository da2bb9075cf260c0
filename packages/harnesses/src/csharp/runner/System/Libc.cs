using System.Runtime.InteropServices;

namespace Perfbot.Launching;

/// <summary>
/// Between slices the runner calls the system directly. The framework's streams and parsers would make garbage,
/// keep the JIT busy, and leave their mark on the profiles of methods that the benchmark uses too.
/// </summary>
internal static unsafe class Libc
{
    public const int Interrupted = 4, Self = 0, Children = -1;
    /// <summary>The size of a `struct rusage`, and indexes into it, in longs.</summary>
    public const int UsageFields = 18, MinorFaults = 8, MajorFaults = 9, VoluntarySwitches = 16;

    public static readonly bool IsThere = !OperatingSystem.IsWindows();

    [DllImport("libc")] public static extern nint read(int descriptor, byte* buffer, nint count);
    [DllImport("libc")] public static extern nint write(int descriptor, byte* buffer, nint count);
    [DllImport("libc")] public static extern int openat(int folder, byte* path, int flags);
    [DllImport("libc")] public static extern int close(int descriptor);
    [DllImport("libc")] public static extern nint opendir(byte* path);
    [DllImport("libc")] public static extern int dirfd(nint folder);
    [DllImport("libc")] public static extern void rewinddir(nint folder);
    [DllImport("libc")] public static extern byte* readdir(nint folder);
    [DllImport("libc")] public static extern int getrusage(int who, long* usage);
    [DllImport("libc")] public static extern int clock_gettime(int clock, long* time);
}
