using Perfbot.Launching;

namespace Perfbot.Planning;

/// <summary>A mistake in the benchmarks or their options, which the requester should read about.</summary>
internal sealed class Refusal(string message, string excerpt = "") : Exception(message)
{
    public string Excerpt => excerpt;
}

internal static class Reply
{
    /// <summary>A launch of a benchmark that the planner could not prepare.</summary>
    public static void Fail(string message, string excerpt)
    {
        Channel.Send("""{"type":"loaded","benchmarks":[],"runtime":[]}"""u8);
        Channel.Receive();
        Channel.SendObject(new { Type = "failed", Message = message, Excerpt = excerpt });
        Environment.Exit(1);
    }

    /// <summary>Sends the outcome of the work, or why there is none, as JSON.</summary>
    public static void With(Func<object> work)
    {
        try
        {
            Channel.SendObject(new { Value = work() });
        }
        catch (Refusal refusal)
        {
            Channel.SendObject(new { refusal.Message, refusal.Excerpt, IsRefusal = true });
        }
        catch (Exception thrown)
        {
            Channel.SendObject(new { Message = "Loading the benchmarks threw an exception.", Excerpt = ExceptionText.Of(thrown), IsRefusal = false });
        }
    }
}
