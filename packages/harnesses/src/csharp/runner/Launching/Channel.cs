using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json;
using static System.Runtime.CompilerServices.MethodImplOptions;

namespace Perfbot.Launching;

internal enum RequestType { Select, Call, Slice, Step, StartProfile, StopProfile, Finish }

internal readonly record struct Request(RequestType Type, long Count = 0, bool IsEmpty = false, bool SwitchesPerf = false);

/// <summary>The runner's end of the launch protocol.</summary>
internal static unsafe class Channel
{
    private const int Capacity = 1 << 16;

    private static readonly byte* Buffer = (byte*)NativeMemory.Alloc(Capacity);
    private static int length;

    /// <summary>Blocks until the next request. Exits when the driver is gone.</summary>
    [MethodImpl(AggressiveOptimization)]
    public static Request Receive()
    {
        nint size = 0;
        while (size == 0 || Buffer[size - 1] != '\n') size += Pipe.Read(Buffer + size, Capacity - size);
        if (After("\"type\":\"select\""u8, size) != null) return new(RequestType.Select);
        if (After("\"type\":\"call\""u8, size) != null) return new(RequestType.Call);
        if (After("\"type\":\"step\""u8, size) != null) return new(RequestType.Step);
        if (After("\"type\":\"start-profile\""u8, size) != null) return new(RequestType.StartProfile, SwitchesPerf: After("\"switchesPerf\":true"u8, size) != null);
        if (After("\"type\":\"stop-profile\""u8, size) != null) return new(RequestType.StopProfile);
        if (After("\"type\":\"slice\""u8, size) == null) return new(RequestType.Finish);

        long count = 0;
        for (byte* digit = After("\"count\":"u8, size); *digit is >= (byte)'0' and <= (byte)'9'; digit++) count = count * 10 + *digit - '0';
        return new(RequestType.Slice, count, After("\"empty\":true"u8, size) != null);
    }

    [MethodImpl(AggressiveOptimization)]
    private static byte* After(ReadOnlySpan<byte> text, nint size)
    {
        for (int start = 0; start + text.Length <= size; start++)
        {
            int matched = 0;
            while (matched < text.Length && Buffer[start + matched] == text[matched]) matched++;
            if (matched == text.Length) return Buffer + start + matched;
        }
        return null;
    }

    [MethodImpl(AggressiveOptimization)]
    public static void Add(ReadOnlySpan<byte> json)
    {
        foreach (byte one in json)
        {
            if (length == Capacity) Flush();
            Buffer[length++] = one;
        }
    }

    [MethodImpl(AggressiveOptimization)]
    public static void Add(ReadOnlySpan<byte> json, bool value)
    {
        Add(json);
        Add(value ? "true"u8 : "false"u8);
    }

    /// <summary>A negative value, as from a counter that a thread took with it, is sent as 0.</summary>
    [MethodImpl(AggressiveOptimization)]
    public static void Add(ReadOnlySpan<byte> json, long value)
    {
        Add(json);
        if (value < 0) value = 0;
        long power = 1;
        while (value / power >= 10) power *= 10;
        for (; power > 0; power /= 10) Add("0123456789"u8.Slice((int)(value / power % 10), 1));
    }

    /// <summary>Ends the answer with this text, and sends it.</summary>
    [MethodImpl(AggressiveOptimization)]
    public static void Send(ReadOnlySpan<byte> json)
    {
        Add(json);
        Add("\n"u8);
        Flush();
    }

    /// <summary>Slow to start, so only for the last words of a process.</summary>
    public static void SendObject(object answer) =>
        Send(Encoding.UTF8.GetBytes(JsonSerializer.Serialize(answer, new JsonSerializerOptions(JsonSerializerDefaults.Web))));

    [MethodImpl(AggressiveOptimization)]
    private static void Flush()
    {
        for (nint sent = 0; sent < length;) sent += Pipe.Write(Buffer + sent, length - sent);
        length = 0;
    }
}
