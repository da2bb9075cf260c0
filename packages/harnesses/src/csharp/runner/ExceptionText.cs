using System.Reflection;

namespace Perfbot;

internal static class ExceptionText
{
    private static readonly string[] HarnessFrames =
        ["at Perfbot.", "at BenchmarkDotNet.", "at System.Reflection.", "at System.RuntimeMethodHandle.", "at InvokeStub_", "--- End of stack"];

    /// <summary>What was thrown, without the frames of the harness.</summary>
    public static string Of(Exception thrown)
    {
        while (thrown is TargetInvocationException { InnerException: { } inner }) thrown = inner;
        return string.Join('\n', thrown.ToString().ReplaceLineEndings("\n").Split('\n').Where(line => !HarnessFrames.Any(line.TrimStart().StartsWith)));
    }
}
