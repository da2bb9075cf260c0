using System.Runtime.Loader;
using Perfbot.Launching;
using Perfbot.Planning;

namespace Perfbot;

internal static class Program
{
    private static void Main(string[] args)
    {
        AssemblyLoadContext.Default.Resolving += (context, name) =>
        {
            string path = Path.Combine(AppContext.BaseDirectory, name.Name + ".dll");
            return File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
        };
        switch (args[0])
        {
            case "check": Reply.With(() => CommandOptions.Check(args[1..])); break;
            case "references": Reply.With(() => References.Find(args[1..])); break;
            case "plan": Reply.With(() => Planner.Plan(args[1])); break;
            case "fail": Reply.Fail(args[1], args[2]); break;
            default: Launch.Run(LaunchSettings.Parse(args)); break;
        }
        // A thread that the benchmarks left behind must not keep the process alive.
        Environment.Exit(0);
    }
}
