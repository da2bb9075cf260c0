using System.Runtime.InteropServices;
using BenchmarkDotNet.Environments;
using BenchmarkDotNet.Jobs;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains.CsProj;

namespace Perfbot.Planning;

/// <summary>Matches the runtime that each job asks for with those that are at hand.</summary>
internal sealed class Runtimes(PlanRequest request, List<string> warnings)
{
    /// <summary>Leaves out the jobs that can't run here. A benchmark with no other job runs on the default runtime.</summary>
    public List<BenchmarkCase> Available(IEnumerable<BenchmarkCase> cases)
    {
        List<BenchmarkCase> kept = [];
        foreach (BenchmarkCase[] jobs in AcrossJobs(cases).Select(OfOwnBuild))
        {
            BenchmarkCase[] possible = [.. jobs.Where(one => Lack(one.Job) is null)];
            kept.AddRange(possible.Length > 0 ? possible : jobs.Where(one => Lack(one.Job) == Lack(jobs.First().Job)));
            string outcome = possible.Length > 0 ? "so its job is left out" : $"so the benchmarks ran on {Default} instead";
            warnings.AddRange(jobs.Select(one => Lack(one.Job)).OfType<string>().Select(lack => $"{lack} is not available here, {outcome}. {Offer}"));
        }
        return kept;
    }

    /// <summary>Jobs that ask for other packages or build options would all measure the same build here, under false names.</summary>
    private BenchmarkCase[] OfOwnBuild(IEnumerable<BenchmarkCase> jobs)
    {
        var builds = jobs.ToLookup(one => BuildOf(one.Job));
        if (builds.Count > 1) warnings.Add("Jobs that differ in their NuGet packages or MSBuild arguments ran as one, on each side's own code.");
        return [.. builds.Contains("") ? builds[""] : builds.First()];
    }

#pragma warning disable CS0618 // WithNuGet is obsolete, and much used.
    private static string BuildOf(Job job) => string.Join(' ', (string[])[
        .. job.Infrastructure.NuGetReferences?.Select(package => $"{package.PackageName}/{package.PackageVersion}") ?? [],
        .. job.Infrastructure.Arguments?.OfType<MsBuildArgument>().Select(argument => argument.TextRepresentation) ?? [],
    ]);
#pragma warning restore CS0618

    /// <summary>The cases that differ only in their job share one object for their parameters, whose own Equals fails on null.</summary>
    public static ILookup<object, BenchmarkCase> AcrossJobs(IEnumerable<BenchmarkCase> cases) =>
        cases.ToLookup<BenchmarkCase, object>(one => one.Parameters, ReferenceEqualityComparer.Instance);

    public string FrameworkOf(Job job) => Lack(job) is null && Wanted(job) is { } wanted ? wanted : request.Frameworks[0];

    private string Default => request.HasOwnRuntime ? "the repository's runtime" : request.Frameworks[0];

    private string Offer => request.HasOwnRuntime
        ? "Each side runs on the runtime that it builds."
        : "A job can use any .NET from 8 up that is installed in the image, and that the repository's projects support.";

    private string? Lack(Job job)
    {
        if (Wanted(job) is { } wanted && (request.HasOwnRuntime || !request.Frameworks.Contains(wanted))) return $"The runtime {wanted}";
        if (job.Environment.HasValue(EnvironmentMode.JitCharacteristic) && job.Environment.Jit is not (Jit.RyuJit or Jit.Default)) return $"The JIT {job.Environment.Jit}";
        Platform platform = job.Environment.Platform;
        bool isThisPlatform = platform == Platform.AnyCpu || platform.ToString().Equals(RuntimeInformation.ProcessArchitecture.ToString(), StringComparison.OrdinalIgnoreCase);
        return isThisPlatform ? null : $"The platform {platform}";
    }

    private static string? Wanted(Job job) => (job.Environment.Runtime, job.Infrastructure.Toolchain) switch
    {
        (CoreRuntime core, _) => core.MsBuildMoniker,
        ({ } other, _) => other.Name,
        (_, CsProjCoreToolchain { Generator: CsProjGenerator generator }) => generator.TargetFrameworkMoniker,
        (_, { IsInProcess: false } toolchain) => toolchain.Name,
        _ => null,
    };
}
