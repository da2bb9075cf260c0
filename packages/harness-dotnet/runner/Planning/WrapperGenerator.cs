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
    }

    protected override string GetBuildArtifactsDirectoryPath(BuildPartition assemblyLocation, string programName) => "";

    protected override string[] GetArtifactsToCleanup(ArtifactsPaths artifactsPaths) => [];

    protected override void GenerateBuildScript(BuildPartition buildPartition, ArtifactsPaths artifactsPaths) { }
}
