using System.Diagnostics;
using BenchmarkDotNet.Engines;

namespace Perfbot.Launching;

/// <summary>The way in: a wrapper hands its loops, set-ups and clean-ups to the engine factory that its job names.</summary>
public sealed class SliceEngineFactory : IEngineFactory
{
    public IEngine CreateReadyToRun(EngineParameters engineParameters)
    {
        ((Launch)engineParameters.Host).Drive(engineParameters);
        throw new UnreachableException("The launch ends the process.");
    }
}
