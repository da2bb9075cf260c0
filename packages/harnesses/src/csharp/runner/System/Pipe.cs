using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

/// <summary>The bytes of the channel: descriptors 3 and 4, or on Windows the named pipe that PERFBOT_CHANNEL names.</summary>
internal static unsafe class Pipe
{
    private const int Requests = 3, Answers = 4;
    private const uint ReadAndWrite = 0xC0000000, OpenExisting = 3;

    private static readonly bool IsWindows = OperatingSystem.IsWindows();
    private static readonly nint Handle = IsWindows ? Open() : 0;

    [DllImport("kernel32")] private static extern nint CreateFileW(char* path, uint access, uint sharing, nint security, uint creation, uint flags, nint template);
    [DllImport("kernel32")] private static extern int ReadFile(nint file, byte* buffer, int count, int* done, nint overlapped);
    [DllImport("kernel32")] private static extern int WriteFile(nint file, byte* buffer, int count, int* done, nint overlapped);

    private static nint Open()
    {
        fixed (char* path = Environment.GetEnvironmentVariable("PERFBOT_CHANNEL")) return CreateFileW(path, ReadAndWrite, 0, 0, OpenExisting, 0, 0);
    }

    /// <summary>Blocks until some bytes have come, and gives their count. Exits when the driver is gone.</summary>
    [MethodImpl(AggressiveOptimization)]
    public static nint Read(byte* buffer, nint count)
    {
        for (int done = 0; ;)
        {
            nint read = !IsWindows ? Libc.read(Requests, buffer, count) : ReadFile(Handle, buffer, (int)count, &done, 0) != 0 ? done : 0;
            if (read > 0) return read;
            if (read == 0 || Marshal.GetLastSystemError() != Libc.Interrupted) Environment.Exit(1);
        }
    }

    /// <summary>As Read, for the bytes that have gone.</summary>
    [MethodImpl(AggressiveOptimization)]
    public static nint Write(byte* buffer, nint count)
    {
        for (int done = 0; ;)
        {
            nint written = !IsWindows ? Libc.write(Answers, buffer, count) : WriteFile(Handle, buffer, (int)count, &done, 0) != 0 ? done : 0;
            if (written > 0) return written;
            if (written == 0 || Marshal.GetLastSystemError() != Libc.Interrupted) Environment.Exit(1);
        }
    }
}
