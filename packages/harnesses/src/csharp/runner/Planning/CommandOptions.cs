using System.Collections;
using System.Reflection;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.ConsoleArguments;
using BenchmarkDotNet.Loggers;
using CommandLine;

namespace Perfbot.Planning;

/// <summary>BenchmarkDotNet's options, read by its own parser, and what becomes of each.</summary>
internal sealed class CommandOptions
{
    /// <summary>They end up in the config or the job, which are applied or reviewed like those from attributes.</summary>
    private static readonly string[] InConfig = Words(
        "filter allCategories anyCategories attribute envVars runtimes platform memory threading exceptions",
        "disasm disasmDepth disasmFilter disasmDiff maxWidth noForcedGCs inProcess affinity profiler counters",
        "exporters hide allStats statisticalTest stopOnFirstError clrVersion list launchCount");

    private static readonly string[] ForEngine = Words(
        "job strategy warmupCount minWarmupCount maxWarmupCount iterationTime iterationCount minIterationCount",
        "maxIterationCount invocationCount unrollFactor runOncePerIteration outliers memoryRandomization noOverheadEvaluation");

    private static readonly string[] Paths = Words(
        "artifacts cli packages coreRun monoPath ilcPackages wasmEngine wasmDataDir customRuntimePack AOTCompilerPath");

    private static readonly (string[] Names, string Reason)[] Unneeded =
    [
        (Words("join apples info"), "perfbot puts all benchmarks in one report, measures both sides alike and describes the machine"),
        (Words("keepFiles noOverwrite disableLogFile resume wakeLock"), "each job starts afresh, and its files are in the zip"),
        (Words("logBuildOutput generateBinLog buildTimeout"), "perfbot builds within the worker's time limit, and the build's output is in the zip"),
    ];

    private readonly string[] given;

    private CommandOptions(IConfig config, string[] given) => (Config, this.given) = (config, given);

    /// <summary>The config that was passed in, with the options laid over it.</summary>
    public IConfig Config { get; }

    public bool AsksForList => given.Contains("list");

    public string[] EngineOptions => [.. given.Intersect(ForEngine).Select(name => $"--{name}")];

    public IEnumerable<string> Warnings => given.Except(InConfig).Except(ForEngine).Select(name =>
        $"--{name} has no effect: {Unneeded.FirstOrDefault(group => group.Names.Contains(name)).Reason ?? "it is for a toolchain that perfbot doesn't use"}.");

    public static bool Check(string[] arguments)
    {
        string? path = Parse(arguments, DefaultConfig.Instance).given.Intersect(Paths).FirstOrDefault();
        return path is null ? true : throw new Refusal($"--{path} names a path, and perfbot chooses those itself. Remove it.");
    }

    public static CommandOptions Parse(string[] arguments, IConfig config)
    {
        if (arguments.Length == 0) return new(config, []);
        var log = new AccumulationLogger();
        var (isValid, parsed, options) = ConfigParser.Parse(arguments, log, config);
        if (!isValid) throw new Refusal("BenchmarkDotNet rejects the options.", Complaint(log.GetLog()));

        CommandLineOptions defaults = ConfigParser.Parse([], log, config).options;
        var given =
            from property in typeof(CommandLineOptions).GetProperties()
            let option = property.GetCustomAttribute<OptionAttribute>()
            where option is not null && !AreEqual(property.GetValue(options), property.GetValue(defaults))
            select option.LongName;
        return new(ManualConfig.Union(config, parsed), [.. given]);
    }

    /// <summary>The parser follows its errors with the whole of its help.</summary>
    private static string Complaint(string log) => log.Split("ERROR(S):")[^1].Split("USAGE:")[0].Trim();

    private static bool AreEqual(object? one, object? other) =>
        one is IEnumerable list && other is IEnumerable otherList ? list.Cast<object>().SequenceEqual(otherList.Cast<object>()) : Equals(one, other);

    private static string[] Words(params string[] lines) => [.. lines.SelectMany(line => line.Split(' '))];
}
