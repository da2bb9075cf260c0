using System.Collections;
using System.Globalization;
using System.Reflection;
using System.Text;

namespace Perfbot.Calling;

/// <summary>Text that is the same for two values that a caller would take for equal.</summary>
internal sealed class ValueText
{
    private const int MaxLength = 60, ShownLength = 40, MaxDepth = 8;
    private const BindingFlags Public = BindingFlags.Public | BindingFlags.Instance;

    private readonly HashSet<object> ancestors = new(ReferenceEqualityComparer.Instance);
    private readonly string[] folders;
    private int budget = 300_000;

    private ValueText(string directory) => folders = [directory, Path.TrimEndingDirectorySeparator(Path.GetTempPath())];

    /// <param name="directory">It differs between the sides, and is left out of strings.</param>
    public static string Of(object? value, string directory)
    {
        string text = new ValueText(directory).Describe(value);
        return text.Length <= MaxLength ? text : $"{text[..ShownLength]}… #{Hash(Encoding.UTF8.GetBytes(text))}";
    }

    /// <summary>FNV-1a. The framework's hashes need OpenSSL, or another library than the image may have.</summary>
    private static string Hash(ReadOnlySpan<byte> bytes)
    {
        ulong hash = 14695981039346656037;
        foreach (byte one in bytes) hash = (hash ^ one) * 1099511628211;
        return Convert.ToString((long)(hash >> 16), 16);
    }

    private string Describe(object? value)
    {
        if (budget-- <= 0) return "";
        switch (value)
        {
            case null: return "null";
            case string or StringBuilder or char[]:
                string text = value is char[] chars ? new string(chars) : value.ToString()!;
                foreach (string folder in folders) text = text.Replace(folder, ".", StringComparison.Ordinal);
                return $"\"{text}\"";
            // The order of a sum may change the last digits, and that is no other result.
            case double number: return number.ToString(double.IsInteger(number) ? "R" : "G10", CultureInfo.InvariantCulture);
            case float number: return number.ToString("G5", CultureInfo.InvariantCulture);
            case decimal number: return number.ToString("G29", CultureInfo.InvariantCulture);
            case IFormattable formattable: return formattable.ToString(null, CultureInfo.InvariantCulture);
            case bool or char or MemberInfo: return value.ToString()!;
            case byte[] bytes when bytes.Length > MaxLength: return $"{bytes.Length} bytes #{Hash(bytes)}";
            case MemoryStream stream: return Describe(stream.ToArray());
            case Delegate or Task or Stream: return "…";
        }
        if (ancestors.Count >= MaxDepth || !ancestors.Add(value)) return "…";
        try
        {
            return DescribeObject(value);
        }
        catch (Exception)
        {
            // A property or an enumerator has thrown.
            return "?";
        }
        finally
        {
            ancestors.Remove(value);
        }
    }

    private string DescribeObject(object value)
    {
        Type type = value.GetType();
        if (type.IsGenericType && type.Namespace == "System" && type.Name.EndsWith("Memory`1", StringComparison.Ordinal))
            return Describe(type.GetMethod("ToArray")!.Invoke(value, null));
        List<string> parts = [];
        if (value is IEnumerable items)
        {
            foreach (object? item in items)
            {
                if (budget <= 0) break;
                parts.Add(Describe(item));
            }
            if (value is IDictionary || Array.Exists(type.GetInterfaces(), one => one.Name == "ISet`1")) parts.Sort(StringComparer.Ordinal);
            return $"[{string.Join(", ", parts)}]";
        }
        // Only what is public: a class may keep its value in another way, and return the same.
        foreach (FieldInfo field in type.GetFields(Public)) parts.Add($"{field.Name}: {Describe(field.GetValue(value))}");
        foreach (PropertyInfo property in type.GetProperties(Public))
        {
            if (property.GetMethod is { IsPublic: true } && property.GetIndexParameters().Length == 0 && !property.PropertyType.IsByRefLike)
                parts.Add($"{property.Name}: {Describe(property.GetValue(value))}");
        }
        parts.Sort(StringComparer.Ordinal);
        bool hasOwnText = parts.Count == 0 && value.ToString() != type.ToString();
        return hasOwnText ? Describe(value.ToString()) : $"{{{string.Join(", ", parts)}}}";
    }
}
