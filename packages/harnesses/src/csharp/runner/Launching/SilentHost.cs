using BenchmarkDotNet.Engines;

namespace Perfbot.Launching;

/// <summary>Drops what a wrapper prints for BenchmarkDotNet's own log, but not its errors.</summary>
internal abstract class SilentHost : IHost
{
    public void Write(string message) { }
    public void WriteLine() { }
    public virtual void WriteLine(string message) { }
    public void SendSignal(HostSignal hostSignal) { }
    public void SendError(string message) => throw new InvalidOperationException(message);
    public virtual void ReportResults(RunResults runResults) { }
    public void Dispose() { }
}
