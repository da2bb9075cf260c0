using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

namespace Perfbot.Planning;

/// <summary>Finds the assemblies that a launch will load, so that the snippet is compiled against those very files.</summary>
internal static class References
{
    private sealed record Found(string Path, string Name, Version Version);

    public static object Find(string[] libraries)
    {
        string folder = AppContext.BaseDirectory;
        var platform = ((string)AppContext.GetData("TRUSTED_PLATFORM_ASSEMBLIES")!).Split(Path.PathSeparator, StringSplitOptions.RemoveEmptyEntries);
        Found[] local = Managed(Directory.GetFiles(folder, "*.dll"));
        Found[] newest = [.. Managed(platform).Concat(local).GroupBy(one => one.Name).Select(copies => copies.MaxBy(one => one.Version)!)];
        return new
        {
            References = newest.Select(one => one.Path),
            Local = local.Select(one => new { File = Path.GetFileName(one.Path), Version = one.Version.ToString() }),
            Namespaces = local.Where(one => libraries.Contains(one.Name)).SelectMany(one => NamespacesOf(one.Path)).Distinct().Order(StringComparer.Ordinal),
        };
    }

    private static Found[] Managed(string[] paths) => [.. paths.Where(File.Exists).Select(Describe).OfType<Found>()];

    private static Found? Describe(string path)
    {
        try
        {
            AssemblyName name = AssemblyName.GetAssemblyName(path);
            return new(path, name.Name!, name.Version!);
        }
        catch (BadImageFormatException)
        {
            return null;
        }
    }

    private static string[] NamespacesOf(string path)
    {
        using var file = new PEReader(File.OpenRead(path));
        MetadataReader reader = file.GetMetadataReader();
        return
        [
            .. reader.TypeDefinitions.Select(reader.GetTypeDefinition)
                .Where(type => (type.Attributes & TypeAttributes.VisibilityMask) == TypeAttributes.Public && !type.Namespace.IsNil)
                .Select(type => reader.GetString(type.Namespace)),
        ];
    }
}
