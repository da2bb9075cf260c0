using System.Collections;
using System.Diagnostics;
using System.Reflection;

namespace Perfbot.Calling;

/// <summary>The collections in a benchmark's fields and arguments, as they are before its first call.</summary>
internal sealed class Inputs
{
    private const int MaxCopied = 1 << 22;
    private const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
    /// <summary>A pool that shrinks is refilled sooner or later, so a shrinking input is watched for this long.</summary>
    private static readonly TimeSpan DrainTime = TimeSpan.FromMilliseconds(100);

    private sealed record Input(string Name, object Value, Func<int> Size, int SizeBefore, object?[] Before);

    private readonly List<Input> inputs = [];

    /// <param name="instance">Null where a set-up makes the input anew for each call.</param>
    public Inputs(object? instance)
    {
        for (Type? type = instance?.GetType(); type is not null; type = type.BaseType)
        {
            foreach (FieldInfo field in type.GetFields(Declared))
            {
                if (field.FieldType.IsPointer || field.GetValue(instance) is not IEnumerable value || SizeOf(value) is not { } size) continue;
                if (size() is > 0 and <= MaxCopied) inputs.Add(new(NameOf(field), value, size, size(), CopyOf(value)));
            }
        }
    }

    /// <summary>After the first call: the name of an input that later calls find sorted, drained or rewritten.</summary>
    public string? FindUsedUp(Action call)
    {
        Input? shrunk = inputs.Find(input => input.Size() < input.SizeBefore);
        List<(Input Input, List<int> Places, object?[] After)> rewritten = [];
        foreach (Input input in inputs)
        {
            object?[] after = CopyOf(input.Value);
            List<int> places = after.Length == input.Before.Length ? ChangedPlaces(input.Before, after) : [];
            // What held one value throughout was room for a result.
            if (places.Exists(place => !Equals(input.Before[place], input.Before[places[0]]))) rewritten.Add((input, places, after));
        }
        if (shrunk is not null && StaysDrained(shrunk, call)) return shrunk.Name;
        if (rewritten.Count == 0) return null;

        call();
        rewritten.RemoveAll(one => HasChanged(one.Input, one.After));
        if (rewritten.Count == 0) return null;
        // A call that first copies its input from elsewhere puts right what is spoilt here.
        foreach (var (input, places, after) in rewritten)
        {
            int other = places.FindIndex(place => !Equals(after[place], after[places[0]]));
            if (other >= 0) ((IList)input.Value)[places[other]] = after[places[0]];
        }
        call();
        return rewritten.Find(one => HasChanged(one.Input, one.After)).Input?.Name;
    }

    private static string NameOf(FieldInfo field) =>
        field.Name.StartsWith("__argField", StringComparison.Ordinal) ? "its argument" : field.Name.TrimStart('<').Split('>')[0];

    private static Func<int>? SizeOf(IEnumerable value)
    {
        if (value is ICollection collection) return () => collection.Count;
        Type? generic = Array.Find(value.GetType().GetInterfaces(), one => one.Name == "IReadOnlyCollection`1");
        return generic?.GetProperty("Count") is { } count ? () => (int)count.GetValue(value)! : null;
    }

    private static object?[] CopyOf(object value)
    {
        if (value is not IList { IsReadOnly: false } list || value is Array { Rank: > 1 }) return [];
        var copy = new object?[list.Count];
        for (int place = 0; place < copy.Length; place++) copy[place] = list[place];
        return copy;
    }

    private static bool HasChanged(Input input, object?[] earlier) =>
        input.Size() != earlier.Length || ChangedPlaces(earlier, CopyOf(input.Value)).Count > 0;

    private static List<int> ChangedPlaces(object?[] before, object?[] after)
    {
        List<int> places = [];
        for (int place = 0; place < before.Length; place++)
            if (!Equals(before[place], after[place])) places.Add(place);
        return places;
    }

    private static bool StaysDrained(Input input, Action call)
    {
        for (long start = Stopwatch.GetTimestamp(); ;)
        {
            int size = input.Size();
            call();
            if (input.Size() > size) return false;
            if (input.Size() == size || Stopwatch.GetElapsedTime(start) > DrainTime) return true;
        }
    }
}
