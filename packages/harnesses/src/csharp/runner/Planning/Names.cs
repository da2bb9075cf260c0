using System.Collections.Immutable;
using System.Globalization;
using System.Reflection;
using BenchmarkDotNet.Characteristics;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Parameters;
using BenchmarkDotNet.Running;

namespace Perfbot.Planning;

/// <summary>Names such as `Bench.Hash(Size: 8)`. Whatever else tells two cases apart goes in front, in brackets.</summary>
internal sealed class Names
{
    private readonly Dictionary<BenchmarkCase, string> names = [];

    public string this[BenchmarkCase benchmark] => names[benchmark];

    public static Names Of(List<BenchmarkCase> cases)
    {
        var namesakes = cases.Select(one => one.Descriptor.Type).Distinct().ToLookup(TypeName);
        var jobs = Runtimes.AcrossJobs(cases);
        var seen = new Dictionary<string, int>();
        var all = new Names();
        foreach (BenchmarkCase one in cases)
        {
            Descriptor target = one.Descriptor;
            string name = Short(one);
            if (namesakes[TypeName(target.Type)].Count() > 1 && target.Type.Namespace is { } space) name = $"{space}.{name}";
            if (target.WorkloadMethodDisplayInfo != target.WorkloadMethod.Name) name = $"[{target.WorkloadMethodDisplayInfo.Trim('\'')}] {name}";
            if (jobs[one.Parameters].Count() > 1) name = $"[{JobName(one.Job)}] {name}";
            int copy = seen[name] = seen.GetValueOrDefault(name) + 1;
            all.names[one] = copy > 1 ? $"[{copy}] {name}" : name;
        }
        return all;
    }

    public static string Short(Type type, MethodInfo method) => $"{TypeName(type)}.{method.Name}";

    public static string Short(BenchmarkCase benchmark)
    {
        string name = Short(benchmark.Descriptor.Type, benchmark.Descriptor.WorkloadMethod);
        var parameters = benchmark.Parameters.Items.OrderByDescending(one => one.IsArgument);
        return benchmark.HasParameters ? $"{name}({string.Join(", ", parameters.Select(one => $"{one.Name}: {Text(one, benchmark)}"))})" : name;
    }

    /// <summary>The case that BenchmarkDotNet's Ratio column would compare this one with.</summary>
    public string? BaselineOf(BenchmarkCase benchmark, ImmutableArray<BenchmarkCase> siblings)
    {
        bool byMethod = siblings.Any(one => one.Descriptor.Baseline), byJob = siblings.Any(one => one.Job.Meta.Baseline);
        if (!byMethod && !byJob) return null;
        string? GroupOf(BenchmarkCase one) => benchmark.Config.Orderer.GetLogicalGroupKey(siblings, one);
        string? group = GroupOf(benchmark);
        BenchmarkCase? baseline = siblings.FirstOrDefault(one => (!byMethod || one.Descriptor.Baseline) && (!byJob || one.Job.Meta.Baseline) && GroupOf(one) == group);
        return baseline is null || baseline == benchmark ? null : names[baseline];
    }

    private static string Text(ParameterInstance parameter, BenchmarkCase benchmark) =>
        parameter.Value is null ? "null" : parameter.ToDisplayText(benchmark.Config.SummaryStyle.WithCultureInfo(CultureInfo.InvariantCulture));

    private static string JobName(Job job) =>
        job.HasValue(CharacteristicObject.IdCharacteristic) ? job.Id
        : CharacteristicSetPresenter.Display.ToPresentation(job) is { Length: > 0 } settings ? settings
        : "Default";

    private static string TypeName(Type type)
    {
        string name = type.IsGenericType ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(TypeName))}>" : type.Name;
        return type is { DeclaringType: { } outer, IsGenericParameter: false } ? $"{outer.Name.Split('`')[0]}.{name}" : name;
    }
}
