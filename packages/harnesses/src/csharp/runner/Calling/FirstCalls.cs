using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Text;
using BenchmarkDotNet.Engines;
using Perfbot.Launching;

namespace Perfbot.Calling;

/// <summary>What a benchmark's first calls return, and do to their input. The wrappers call this before their engine.</summary>
public static class FirstCalls
{
    private const int MostCalls = 200;
    private static readonly TimeSpan MostTime = TimeSpan.FromMilliseconds(300);

    /// <summary>Set in a launch that is for these calls alone.</summary>
    internal static LaunchSettings? Asked;

    public static object? Box<T>(T value) => value;
    public static object? Box<T>(Span<T> value) => Box((ReadOnlySpan<T>)value);
    public static object? Box<T>(ReadOnlySpan<T> value) => value.ToArray();

    /// <param name="call">Calls the benchmark once. It is null where the method's result can't be had.</param>
    public static void MakeIfAsked(EngineParameters parameters, object instance, Func<object?>? call)
    {
        if (Asked is not null) Make(parameters, instance, call, Asked);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Make(EngineParameters parameters, object instance, Func<object?>? call, LaunchSettings settings)
    {
        string? Call()
        {
            parameters.IterationSetupAction();
            string? output = null;
            if (call is null) parameters.WorkloadActionNoUnroll(1);
            else output = ValueText.Of(call(), settings.Directory);
            parameters.IterationCleanupAction();
            return output;
        }

        parameters.GlobalSetupAction();
        var inputs = new Inputs(settings.CallsPerIteration > 0 ? null : instance);
        long start = Stopwatch.GetTimestamp();
        List<string?> outputs = [Call()];
        string? usedUp = inputs.FindUsedUp(() => parameters.WorkloadActionNoUnroll(1));
        bool IsFirstApart() => outputs.Count < 2 || (outputs[0] != outputs[1] && outputs[^1] == outputs[1]);
        while (usedUp is null && IsFirstApart() && outputs.Count < MostCalls && Stopwatch.GetElapsedTime(start) < MostTime) outputs.Add(Call());
        parameters.GlobalCleanupAction();
        Channel.Send(Encoding.UTF8.GetBytes($$"""{"type":"called","outputs":[{{string.Join(',', outputs.ConvertAll(Json))}}],"usedUp":{{Json(usedUp)}}}"""));
        Environment.Exit(0);
    }

    // The framework's serializer takes longer to start than the rest of this launch does.
    private static string Json(string? text)
    {
        if (text is null) return "null";
        var json = new StringBuilder("\"");
        foreach (char one in text) json.Append(@"\u").Append(Convert.ToString(one, 16).PadLeft(4, '0'));
        return json.Append('"').ToString();
    }
}
