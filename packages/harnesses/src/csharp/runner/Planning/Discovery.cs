using System.Reflection;
using BenchmarkDotNet.Attributes;
using BenchmarkDotNet.Configs;
using BenchmarkDotNet.Loggers;
using BenchmarkDotNet.Reports;
using BenchmarkDotNet.Running;

namespace Perfbot.Planning;

/// <summary>Has BenchmarkDotNet find the benchmarks, with the configs that their own entry point would give it.</summary>
internal sealed class Discovery(Assembly assembly, PlanRequest request, List<string> warnings)
{
    private const BindingFlags AnyMember = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    /// <summary>One call of BenchmarkRunner or BenchmarkSwitcher. Its targets are assemblies, types, methods or finished cases.</summary>
    private sealed record Call(object[] Targets, IConfig? Config, string[]? Arguments);

    /// <summary>The classes whose cases can't be made, as when a source of parameters throws.</summary>
    public Dictionary<Type, Refusal> Broken { get; } = [];

    public List<BenchmarkCase> FindCases()
    {
        List<Call> calls = request.CallsEntryPoint ? CallEntryPoint() : [];
        HashSet<Type> named = [.. calls.SelectMany(call => call.Targets).SelectMany(TypesOf).Select(Definition)];
        Type[] rest = [.. TypesOf(assembly).Where(type => !named.Contains(type))];
        if (calls.Count == 0 || request.Filters.Length > 0) calls.Add(new([.. rest], null, null));
        else if (rest.Length > 0) warnings.Add($"The entry point doesn't run {string.Join(", ", rest.Select(type => type.Name))}, so neither does perfbot.");
        return [.. calls.SelectMany(call => CasesOf(call))];
    }

    private List<Call> CallEntryPoint()
    {
        List<Call> calls = [];
        MethodInfo? main = assembly.EntryPoint ?? assembly.GetTypes().SelectMany(type => type.GetMethods(AnyMember)).FirstOrDefault(IsMain);
        if (main is null) return calls;

        // EntryPoints.cs, which is compiled in with the benchmarks, reports here instead of running them.
        AppContext.SetData("Perfbot.Run", (Func<object[], IConfig?, string[]?, Summary>)((targets, config, arguments) =>
        {
            calls.Add(new([.. targets.Select(target => IsCaller(target) ? assembly : target)], config, arguments));
            return new Summary("", [], BenchmarkDotNet.Environments.HostEnvironmentInfo.GetCurrent(), "", "", TimeSpan.Zero, System.Globalization.CultureInfo.InvariantCulture, [], []);
        }));
        try
        {
            object?[] arguments = main.GetParameters().Length == 0 ? [] : [new[] { "--filter", "*" }];
            (main.Invoke(null, BindingFlags.DoNotWrapExceptions, null, arguments, null) as Task)?.GetAwaiter().GetResult();
        }
        catch (Exception thrown) when (calls.Count > 0)
        {
            // As when it waits for a key, or reads results that don't exist.
            warnings.Add($"The entry point threw {thrown.GetType().Name} after it had named its benchmarks. What it does from there on is left out.");
        }
        return calls;
    }

    /// <summary>What GetEntryAssembly and GetCallingAssembly give an entry point that is called from here.</summary>
    private static bool IsCaller(object target) =>
        target is Assembly other && (other == typeof(Discovery).Assembly || other == typeof(object).Assembly || other.IsDynamic);

    private static bool IsMain(MethodInfo method) =>
        method is { Name: "Main", IsStatic: true, ContainsGenericParameters: false } && method.GetParameters() is [] or [{ ParameterType.Name: "String[]" }];

    private IEnumerable<BenchmarkCase> CasesOf(Call call)
    {
        var own = CommandOptions.Parse(call.Arguments is ["--filter", "*"] ? [] : call.Arguments ?? [], call.Config ?? DefaultConfig.Instance);
        warnings.AddRange(own.Warnings);
        IConfig config = CommandOptions.Parse(request.Arguments, own.Config).Config;
        if (request.Arguments.Length > 0 && call.Targets.Any(target => target is BenchmarkRunInfo))
            warnings.Add("The entry point builds its own BenchmarkRunInfo, which the options can't change. Pass it types instead.");
        return call.Targets.SelectMany(target => target switch
        {
            BenchmarkRunInfo finished => finished.BenchmarksCases,
            Tuple<Type, MethodInfo[]> some => BenchmarkConverter.MethodsToBenchmarks(some.Item1, some.Item2, config).BenchmarksCases,
            _ => TypesOf(target).SelectMany(Runnable).SelectMany(type => CasesOf(type, config)),
        });
    }

    private BenchmarkCase[] CasesOf(Type type, IConfig config)
    {
        try
        {
            return BenchmarkConverter.TypeToBenchmarks(type, config).BenchmarksCases;
        }
        catch (Exception thrown)
        {
            Broken[type] = thrown is InvalidBenchmarkDeclarationException
                ? new("BenchmarkDotNet rejects the benchmarks.", thrown.Message)
                : new("Loading the benchmarks threw an exception.", ExceptionText.Of(thrown));
            return [];
        }
    }

    public static IEnumerable<MethodInfo> BenchmarksOf(Type type) => type.GetMethods(AnyMember).Where(method => method.IsDefined(typeof(BenchmarkAttribute)));

    /// <summary>Closes a generic class over its [GenericTypeArguments].</summary>
    private IEnumerable<Type> Runnable(Type type)
    {
        if (!type.IsGenericTypeDefinition && type.IsVisible) return [type];
        var runnable = type.IsVisible ? BenchmarkDotNet.Running.TypeFilter.GetTypesWithRunnableBenchmarks([type], [], NullLogger.Instance).runnable : [];
        if (runnable.Count == 0) warnings.Add($"{type.Name} is left out: a class of benchmarks must be public, and a generic one needs [GenericTypeArguments].");
        return runnable;
    }

    private static IEnumerable<Type> TypesOf(object target) => target switch
    {
        Assembly all => all.GetTypes().Where(HasBenchmarks).Where(type => !type.IsGenericTypeDefinition || !IsBaseOfAnother(type)),
        Type type => [type],
        Tuple<Type, MethodInfo[]> some => [some.Item1],
        _ => [((BenchmarkRunInfo)target).Type],
    };

    private static bool HasBenchmarks(Type type) => (!type.IsAbstract || type.IsSealed) && BenchmarksOf(type).Any();

    private static bool IsBaseOfAnother(Type generic) =>
        !generic.IsDefined(typeof(GenericTypeArgumentsAttribute)) && generic.Assembly.GetTypes().Any(type => type.BaseType is { } parent && Definition(parent) == generic);

    private static Type Definition(Type type) => type.IsGenericType ? type.GetGenericTypeDefinition() : type;
}
