using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Diagnosers;
using BenchmarkDotNet.Running;
using BenchmarkDotNet.Validators;
using Perfbot.Launching;

namespace Perfbot.Planning;

/// <summary>Decides how the parts of a config are honoured, and names those that are not.</summary>
internal sealed class ConfigReview(ImmutableConfig config)
{
    private static readonly ImmutableConfig Plain = ImmutableConfigBuilder.Create(DefaultConfig.Instance);

    public Counted Counted => config.GetDiagnosers().Aggregate(Counted.Nothing, (all, one) => all | CountedBy(one));

    public DisassemblyDiagnoserConfig? Disassembly => config.GetDiagnosers().OfType<DisassemblyDiagnoser>().FirstOrDefault()?.Config;

    /// <summary>Runs the validators, less those that ask whether BenchmarkDotNet's own tools would work here.</summary>
    public IEnumerable<ValidationError> Validate(BenchmarkCase[] cases) =>
        config.GetValidators().Where(validator => validator is not (DiagnosersValidator or RuntimeValidator or ConfigValidator))
            .SelectMany(validator => validator.Validate(new ValidationParameters(cases, config)));

    public IEnumerable<string> Warnings()
    {
        string[] diagnosers =
        [
            .. config.GetDiagnosers().Where(one => CountedBy(one) == Counted.Nothing && one is not DisassemblyDiagnoser).SelectMany(one => one.Ids),
            .. config.GetHardwareCounters().Select(counter => counter.ToString()),
        ];
        if (diagnosers.Length > 0)
            yield return $"{List(diagnosers)} had no effect: of BenchmarkDotNet's diagnosers, perfbot has memory, threading, exceptions and disassembly.";

        string[] layout = [.. Layout()];
        if (layout.Length > 0)
            yield return $"{List(layout)} had no effect: perfbot lays out its own report, and the zip has it as JSON, CSV and Markdown, with every sample.";

        if (config.Options.HasFlag(ConfigOptions.StopOnFirstError))
            yield return "StopOnFirstError had no effect: a benchmark that fails gets its own row, and the others still run.";
        if (config.Options.HasFlag(ConfigOptions.KeepBenchmarkFiles))
            yield return "KeepBenchmarkFiles had no effect: each job starts afresh, and its files are in the zip.";
        if (Disassembly is { } listing && (listing.PrintSource || listing.PrintInstructionAddresses || listing.ExportHtml || listing.Syntax != DisassemblySyntax.Masm))
            yield return "The disassembly is the JIT's own listing, as text that diffs well: it has no source lines, addresses, HTML or other syntax.";
    }

    private IEnumerable<string> Layout()
    {
        var diagnosers = config.GetDiagnosers().ToArray();
        foreach (var exporter in config.GetExporters().Except(Plain.GetExporters()))
            if (exporter.GetType().Namespace != "BenchmarkDotNet.Disassemblers.Exporters") yield return exporter.GetType().Name;
        foreach (var analyser in config.GetAnalysers().Except(Plain.GetAnalysers()))
            if (!diagnosers.Any(one => one.Analysers.Any(own => own.GetType() == analyser.GetType()))) yield return analyser.GetType().Name;
        foreach (var logger in config.GetLoggers().Except(Plain.GetLoggers())) yield return logger.GetType().Name;
        foreach (var processor in config.GetEventProcessors()) yield return processor.GetType().Name;
        if (config.GetColumnProviders().Except(Plain.GetColumnProviders()).Any()) yield return "Added columns";
        if (config.GetColumnHidingRules().Any()) yield return "HideColumns";
        if (config.Orderer != Plain.Orderer) yield return "Orderer";
        if (config.ArtifactsPath != Plain.ArtifactsPath) yield return "ArtifactsPath";
        if (!config.SummaryStyle.WithMaxParameterColumnWidth(Plain.SummaryStyle.MaxParameterColumnWidth).Equals(Plain.SummaryStyle)) yield return "SummaryStyle";
    }

    private static Counted CountedBy(IDiagnoser diagnoser) => diagnoser switch
    {
        MemoryDiagnoser memory => Counted.Allocations | (memory.Config.DisplayGenColumns ? Counted.Collections : Counted.Nothing),
        ThreadingDiagnoser => Counted.Threading,
        ExceptionDiagnoser => Counted.Exceptions,
        _ => Counted.Nothing,
    };

    private static string List(string[] names) => string.Join(", ", names.Distinct().Order());
}
