using System.Text.RegularExpressions;
using BenchmarkDotNet.Engines;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Toolchains;

namespace Perfbot.Planning;

/// <summary>Has BenchmarkDotNet write the code that its default toolchain would build, and nothing around it.</summary>
internal sealed class WrapperGenerator : GeneratorBase
{
    /// <summary>The wrapper of each case is numbered by its place in the list.</summary>
    public void Write(IEnumerable<BenchmarkCase> cases, string path)
    {
        BenchmarkBuildInfo[] numbered = [.. cases.Select((one, index) => new BenchmarkBuildInfo(one, one.Config, index))];
        var paths = new ArtifactsPaths("", "", "", "", programCodePath: path, "", "", "", "", "", "", "");
        try
        {
            GenerateCode(new BuildPartition(numbered, EngineParameters.DefaultResolver), paths);
        }
        catch (NotSupportedException unsupported)
        {
            throw new Refusal("BenchmarkDotNet rejects the benchmarks.", unsupported.Message);
        }
        string[] parts = Regex.Split(File.ReadAllText(path), @"(?=public unsafe class Runnable_\d+ )");
        File.WriteAllText(path, string.Concat(parts.Select((code, index) => index == 0 ? code : WithFirstCalls(code, numbered[index - 1]))));
    }

    /// <summary>A wrapper's loops drop what the benchmark returns, so it gets a single call that hands that over.</summary>
    private static string WithFirstCalls(string wrapper, BenchmarkBuildInfo benchmark)
    {
        const string Engine = "using (BenchmarkDotNet.Engines.IEngine engine", Helper = "global::Perfbot.Calling.FirstCalls";
        const string LastMember = "public System.Int32 NotEleven;";
        bool hasResult = CanBeBoxed(benchmark.BenchmarkCase.Descriptor.WorkloadMethod.ReturnType);
        wrapper = wrapper.Replace(Engine, $"{Helper}.MakeIfAsked(engineParameters, instance, {(hasResult ? "instance.__Call" : "(System.Func<object>)null")});\n{Engine}");
        if (!hasResult) return wrapper;
        // The first loop is for results that need no variable, so nothing but the arguments is loaded before it.
        GroupCollection loop = Regex.Match(
            wrapper, @"void WorkloadActionNoUnroll\(.*?\{(?<load>.*?)for \(System.*?(?<call>workloadDelegate\(.*?\))", RegexOptions.Singleline).Groups;
        return wrapper.Replace(LastMember, $"{LastMember}\nprivate object __Call() {{ {loop["load"]} return {Helper}.Box({loop["call"]}); }}");
    }

    private static bool CanBeBoxed(Type returned)
    {
        Type type = returned.IsByRef ? returned.GetElementType()! : returned;
        if (type.IsByRefLike) return type.Namespace == "System" && type.Name is "Span`1" or "ReadOnlySpan`1";
        return !type.IsPointer && !type.IsFunctionPointer && type != typeof(void) && type != typeof(Task) && type != typeof(ValueTask);
    }

    protected override string GetBuildArtifactsDirectoryPath(BuildPartition assemblyLocation, string programName) => "";

    protected override string[] GetArtifactsToCleanup(ArtifactsPaths artifactsPaths) => [];

    protected override void GenerateBuildScript(BuildPartition buildPartition, ArtifactsPaths artifactsPaths) { }
}
