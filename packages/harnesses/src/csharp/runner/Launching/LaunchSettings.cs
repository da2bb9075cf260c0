namespace Perfbot.Launching;

internal enum LaunchMode
{
    /// <summary>The driver asks for slices.</summary>
    Slices,
    /// <summary>BenchmarkDotNet's own engine runs, one iteration for each step that the driver allows.</summary>
    Engine,
    /// <summary>No driver: the benchmark runs until the JIT has listed its final code.</summary>
    Listing,
}

/// <summary>What the planner tells a launch, on its command line.</summary>
internal sealed record LaunchSettings(LaunchMode Mode, int Wrapper, Counted Counted, long CallsPerIteration, long OperationsPerCall, string Directory)
{
    public string[] ToArguments() => [$"{(int)Mode}", $"{Wrapper}", $"{(int)Counted}", $"{CallsPerIteration}", $"{OperationsPerCall}", Directory];

    public static LaunchSettings Parse(string[] args) =>
        new((LaunchMode)Number(args[0]), (int)Number(args[1]), (Counted)Number(args[2]), Number(args[3]), Number(args[4]), args[5]);

    // The framework's parser would load the culture data, which takes longer than the rest of the start.
    private static long Number(string digits)
    {
        long number = 0;
        foreach (char digit in digits) number = number * 10 + digit - '0';
        return number;
    }
}
