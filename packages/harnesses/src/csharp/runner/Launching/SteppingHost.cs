using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Reports;

namespace Perfbot.Launching;

/// <summary>BenchmarkDotNet's engine prints a line after each iteration. There it waits, so that the sides take turns.</summary>
internal sealed class SteppingHost : SilentHost
{
    private RunResults results;

    public override void WriteLine(string message)
    {
        if (!message.StartsWith("Workload", StringComparison.Ordinal) && !message.StartsWith("Overhead", StringComparison.Ordinal)) return;
        Channel.Send("""{"type":"stepped","result":null}"""u8);
        Channel.Receive();
    }

    public override void ReportResults(RunResults runResults) => results = runResults;

    public void SendResults(Counters counters, long operationsPerCall)
    {
        Measurement[] net = [.. results.GetWorkloadResultMeasurements()];
        if (net.Length == 0) throw new InvalidOperationException("BenchmarkDotNet's engine measured no iteration.");
        Channel.Add("""{"type":"stepped","result":{"iterations":["""u8);
        for (int index = 0; index < net.Length; index++)
        {
            Channel.Add(index == 0 ? "{\"operations\":"u8 : ",{\"operations\":"u8, net[index].Operations);
            Channel.Add(",\"wallNs\":"u8, (long)net[index].Nanoseconds);
            Channel.Add("}"u8);
        }
        Channel.Add("],\"operationsPerCall\":"u8, operationsPerCall);
        counters.Report(counters.Adopt(results));
        Channel.Send("}}"u8);
    }
}
