using BenchmarkDotNet.Characteristics;
using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Running;
using Perfbot.Launching;

namespace Perfbot.Planning;

/// <summary>Decides how a job's settings are honoured, and names those that are not.</summary>
internal sealed class JobReview(BenchmarkCase benchmark, string[] engineOptions)
{
    private static readonly Dictionary<Characteristic, string> GcVariables = new()
    {
        [GcMode.ServerCharacteristic] = "DOTNET_gcServer",
        [GcMode.ConcurrentCharacteristic] = "DOTNET_gcConcurrent",
        [GcMode.CpuGroupsCharacteristic] = "DOTNET_GCCpuGroup",
        [GcMode.AllowVeryLargeObjectsCharacteristic] = "DOTNET_gcAllowVeryLargeObjects",
        [GcMode.RetainVmCharacteristic] = "DOTNET_GCRetainVM",
        [GcMode.NoAffinitizeCharacteristic] = "DOTNET_GCNoAffinitize",
        [GcMode.HeapAffinitizeMaskCharacteristic] = "DOTNET_GCHeapAffinitizeMask",
        [GcMode.HeapCountCharacteristic] = "DOTNET_GCHeapCount",
    };

    private static readonly Characteristic[] AlwaysHonoured =
    [
        CharacteristicObject.IdCharacteristic, .. GcVariables.Keys, GcMode.ForceCharacteristic,
        EnvironmentMode.EnvironmentVariablesCharacteristic, EnvironmentMode.RuntimeCharacteristic,
        EnvironmentMode.PlatformCharacteristic, EnvironmentMode.JitCharacteristic,
        MetaMode.BaselineCharacteristic, MetaMode.IsDefaultCharacteristic, MetaMode.IsMutatorCharacteristic,
        RunMode.RunStrategyCharacteristic, RunMode.UnrollFactorCharacteristic, RunMode.MemoryRandomizationCharacteristic,
        InfrastructureMode.EngineFactoryCharacteristic, AccuracyMode.EvaluateOverheadCharacteristic,
    ];

    private readonly Job job = benchmark.Job;

    /// <summary>What only BenchmarkDotNet's own engine can do. Null when slices will do.</summary>
    public string? EngineReason =>
        engineOptions.Length > 0 ? string.Join(", ", engineOptions)
        : job.Run.RunStrategy != RunStrategy.Throughput ? $"RunStrategy.{job.Run.RunStrategy}"
        : job.Run.MemoryRandomization ? "MemoryRandomization"
        : job.HasValue(AccuracyMode.EvaluateOverheadCharacteristic) && !job.Accuracy.EvaluateOverhead ? "EvaluateOverhead"
        : job.HasValue(InfrastructureMode.EngineFactoryCharacteristic) ? "EngineFactory"
        : null;

    private bool HasIterationHooks => benchmark.Descriptor is not { IterationSetupMethod: null, IterationCleanupMethod: null };

    public long CallsPerIteration => HasIterationHooks ? Math.Max(job.Run.InvocationCount, UnrollFactor) : 0;

    private int UnrollFactor => job.ResolveValue(RunMode.UnrollFactorCharacteristic, EngineParameters.DefaultResolver);

    /// <summary>The job that the wrapper is generated for: only what happens inside the process.</summary>
    public Job WrapperJob()
    {
        if (EngineReason is null) return SliceJob();
        Job inner = PlainJob().UnfreezeCopy();
        foreach (Characteristic setting in job.GetCharacteristicsWithValues().Where(IsForEngine)) setting[inner] = setting[job];
        return inner.Freeze();
    }

    public Job SliceJob() => PlainJob().WithUnrollFactor(UnrollFactor).WithEngineFactory(new SliceEngineFactory());

    private Job PlainJob() => Job.Default.WithGcForce(job.ResolveValue(GcMode.ForceCharacteristic, EngineParameters.DefaultResolver));

    public Dictionary<string, string> Variables()
    {
        Dictionary<string, string> variables = GcVariables.Where(pair => job.HasValue(pair.Key))
            .ToDictionary(pair => pair.Value, pair => Convert.ToInt32(pair.Key[job]).ToString("x"));
        foreach (EnvironmentVariable variable in job.Environment.EnvironmentVariables ?? []) variables[variable.Key] = variable.Value;
        return variables;
    }

    public IEnumerable<string> Warnings()
    {
        if (EngineReason is { } reason)
            yield return $"{reason} needs BenchmarkDotNet's own engine, so whole launches of it were paired. Without that, slices give a sharper verdict sooner.";

        var unused = job.GetCharacteristicsWithValues().Where(setting => !setting.HasChildCharacteristics && !IsHonoured(setting));
        foreach (var group in unused.GroupBy(ReasonAgainst, setting => setting.Id))
            yield return $"The job's {string.Join(", ", group.Order())} had no effect: {group.Key}.";
    }

    private bool IsHonoured(Characteristic setting) =>
        AlwaysHonoured.Contains(setting)
        || (EngineReason is not null && IsForEngine(setting))
        || (setting == RunMode.InvocationCountCharacteristic && HasIterationHooks)
        || (setting == InfrastructureMode.ToolchainCharacteristic && !job.Infrastructure.Toolchain.IsInProcess)
        || (setting == InfrastructureMode.BuildConfigurationCharacteristic && job.Infrastructure.BuildConfiguration == "Release");

    private static bool IsForEngine(Characteristic setting) =>
        setting == InfrastructureMode.EngineFactoryCharacteristic || (SetsAmounts(setting) && setting != RunMode.LaunchCountCharacteristic);

    private static bool SetsAmounts(Characteristic setting) => setting.DeclaringType == typeof(RunMode) || setting.DeclaringType == typeof(AccuracyMode);

    private static string ReasonAgainst(Characteristic setting) =>
        SetsAmounts(setting) ? "perfbot launches, warms up and measures until it has a verdict"
        : setting == InfrastructureMode.ToolchainCharacteristic ? "every launch is a fresh process, for both sides alike"
        : setting.DeclaringType == typeof(InfrastructureMode) ? "both sides are built in Release, from the repository's own settings, and timed by one clock"
        : "the worker chooses the cores and the machine's settings";
}
