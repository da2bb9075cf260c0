using System.Collections.Immutable;
using System.Reflection;
using System.Text.Json;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Environments;
using BenchmarkDotNet.Filters;
using BenchmarkDotNet.Running;
using Perfbot.Launching;

namespace Perfbot.Planning;

/// <param name="Assembly">The name of the assembly that has the benchmarks.</param>
/// <param name="Frameworks">All that jobs can run on, the default first.</param>
/// <param name="Framework">The one that this process runs on, and whose cases it plans.</param>
/// <param name="Directory">The benchmarks' working directory.</param>
/// <param name="Wrappers">Where the generated code goes.</param>
internal sealed record PlanRequest(
    string Assembly, string[] Arguments, string[] Filters, string[] Frameworks, string Framework, bool HasOwnRuntime, bool CallsEntryPoint, string Directory, string Wrappers);

/// <summary>Turns an assembly of benchmarks into wrappers, and says how to launch each.</summary>
internal sealed class Planner(PlanRequest request)
{
    private readonly List<string> warnings = [];
    private int nextWrapper;

    public static object Plan(string path) =>
        new Planner(JsonSerializer.Deserialize<PlanRequest>(File.ReadAllText(path), new JsonSerializerOptions(JsonSerializerDefaults.Web))!).Plan();

    private object Plan()
    {
        Directory.SetCurrentDirectory(request.Directory);
        var options = CommandOptions.Parse(request.Arguments, DefaultConfig.Instance);
        warnings.AddRange(options.Warnings);
        Assembly assembly = Assembly.Load(new AssemblyName { Name = request.Assembly });
        var discovery = new Discovery(assembly, request, warnings);
        List<BenchmarkCase> found = discovery.FindCases();
        if (found.Count == 0) throw discovery.Broken.Values.FirstOrDefault() ?? NoBenchmarks();

        var runtimes = new Runtimes(request, warnings);
        Func<BenchmarkCase, bool> matches = Matcher();
        List<BenchmarkCase> matching = runtimes.Available(found.Where(matches)), others = [.. found.Where(one => !matches(one))];
        Names names = Names.Of([.. matching, .. others]);
        if (options.AsksForList) throw new Refusal("--list runs nothing. These benchmarks exist:", string.Join('\n', matching.Select(one => names[one])));

        BenchmarkCase[] ofFramework = [.. matching.Where(one => runtimes.FrameworkOf(one.Job) == request.Framework)];
        Dictionary<BenchmarkCase, Refusal> rejected = Review(ofFramework);
        BenchmarkCase[] cases = [.. ofFramework.Where(one => !rejected.ContainsKey(one))];
        if (cases.Length == 0 && rejected.Count > 0) throw rejected.Values.First();
        var broken = (
            from pair in discovery.Broken
            where request.Framework == request.Frameworks[0]
            from method in Discovery.BenchmarksOf(pair.Key)
            let name = Names.Short(pair.Key, method)
            select (Name: name, Why: pair.Value, IsChosen: request.Filters.Length == 0 || IsMatch(name) || IsMatch($"{pair.Key.Namespace}.{name}"))).ToArray();
        JobReview[] jobs = [.. cases.Select(one => new JobReview(one, options.EngineOptions))];
        warnings.AddRange(jobs.SelectMany(job => job.Warnings()));
        if (cases.Length > 0)
        {
            // A listing needs slices. Where the benchmark has none, it gets a second wrapper after all the others.
            var listed = cases.Zip(jobs).Where(pair => NeedsSecondWrapper(pair.First, pair.Second)).Select(pair => Wrapped(pair.First, pair.Second.SliceJob()));
            new WrapperGenerator().Write(cases.Zip(jobs, (one, job) => Wrapped(one, job.WrapperJob())).Concat(listed), request.Wrappers);
        }
        nextWrapper = cases.Length;

        var siblings = matching.GroupBy(one => one.Descriptor.Type).ToDictionary(group => group.Key, group => group.ToImmutableArray());
        return new
        {
            Benchmarks = cases.Select((one, index) => Describe(one, index, jobs[index], names[one], names.BaselineOf(one, siblings[one.Descriptor.Type])))
                .Concat(rejected.Select(pair => Failing(names[pair.Key], pair.Value)))
                .Concat(broken.Where(one => one.IsChosen).Select(one => Failing(one.Name, one.Why))).ToArray(),
            Unmatched = others.Select(one => Names.Short(one)).Concat(broken.Where(one => !one.IsChosen).Select(one => one.Name)).Distinct(),
            HasWrappers = cases.Length > 0,
            Uses = assembly.GetReferencedAssemblies().Select(name => name.Name),
            Environment = BenchmarkEnvironmentInfo.GetCurrent().ToFormattedString(),
            Warnings = warnings.Distinct(),
        };
    }

    /// <summary>A glob matches as in BenchmarkDotNet, on the name with its namespace, or on the name in the report.</summary>
    private Func<BenchmarkCase, bool> Matcher()
    {
        if (request.Filters.Length == 0) return _ => true;
        var full = new GlobFilter(request.Filters);
        return one => full.Predicate(one) || IsMatch(Names.Short(one)) || IsMatch(Names.Short(one).Split('(')[0]);
    }

    private bool IsMatch(string name) => request.Filters.Any(glob => System.IO.Enumeration.FileSystemName.MatchesSimpleExpression(glob, name));

    /// <summary>Returns the cases that a validator rejects, so that one class doesn't stop the others.</summary>
    private Dictionary<BenchmarkCase, Refusal> Review(BenchmarkCase[] cases)
    {
        Dictionary<BenchmarkCase, Refusal> rejected = [];
        foreach (var group in cases.GroupBy(one => (one.Descriptor.Type, one.Config)))
        {
            var review = new ConfigReview(group.Key.Config);
            List<string> errors = [];
            warnings.AddRange(review.Warnings());
            foreach (var error in review.Validate([.. group])) (error.IsCritical ? errors : warnings).Add(error.Message);
            if (errors.Count == 0) continue;
            foreach (BenchmarkCase one in group) rejected[one] = new("BenchmarkDotNet rejects the benchmarks.", string.Join('\n', errors.Distinct()));
        }
        return rejected;
    }

    private static object Failing(string name, Refusal why) => new
    {
        Name = name,
        Baseline = (string?)null,
        HasOwnEngine = false,
        Arguments = new[] { "fail", why.Message, why.Excerpt[..Math.Min(why.Excerpt.Length, 4000)] },
        Env = new Dictionary<string, string>(),
        Listing = (object?)null,
    };

    private static bool NeedsSecondWrapper(BenchmarkCase benchmark, JobReview job) =>
        job.EngineReason is not null && new ConfigReview(benchmark.Config).Disassembly is not null;

    private static BenchmarkCase Wrapped(BenchmarkCase benchmark, BenchmarkDotNet.Jobs.Job job) =>
        BenchmarkCase.Create(benchmark.Descriptor, job, benchmark.Parameters, WrapperConfig(benchmark));

    /// <summary>BenchmarkDotNet's engine takes its counts only for the diagnosers' default instances.</summary>
    private static ImmutableConfig WrapperConfig(BenchmarkCase benchmark) =>
        new ConfigReview(benchmark.Config).Counted == Counted.Nothing
            ? benchmark.Config
            : ImmutableConfigBuilder.Create(ManualConfig.CreateEmpty().AddDiagnoser(BenchmarkDotNet.Diagnosers.MemoryDiagnoser.Default));

    private object Describe(BenchmarkCase benchmark, int wrapper, JobReview job, string name, string? baseline)
    {
        var config = new ConfigReview(benchmark.Config);
        bool hasOwnEngine = job.EngineReason is not null;
        LaunchMode mode = hasOwnEngine ? LaunchMode.Engine : LaunchMode.Slices;
        var launch = new LaunchSettings(mode, wrapper, config.Counted, job.CallsPerIteration, benchmark.Descriptor.OperationsPerInvoke, request.Directory);
        MethodInfo method = benchmark.Descriptor.WorkloadMethod;
        Type owner = method.DeclaringType!;
        return new
        {
            Name = name,
            Baseline = baseline,
            HasOwnEngine = hasOwnEngine,
            Arguments = launch.ToArguments(),
            Env = job.Variables(),
            Listing = config.Disassembly is not { } listing ? null : new
            {
                Arguments = (launch with { Mode = LaunchMode.Listing, Wrapper = NeedsSecondWrapper(benchmark, job) ? nextWrapper++ : wrapper }).ToArguments(),
                Type = (owner.IsGenericType ? owner.GetGenericTypeDefinition() : owner).FullName,
                Method = method.Name,
                Depth = listing.MaxDepth,
                listing.Filters,
            },
        };
    }

    private Refusal NoBenchmarks() => new(
        request.Arguments.Length > 0 ? "There are no benchmarks, or the options leave none. One looks like this:" : "There are no benchmarks. One looks like this:",
        string.Join('\n', warnings.Prepend("public class Bench\n{\n    [Benchmark] public int Parse() => int.Parse(\"42\");\n}")));
}
