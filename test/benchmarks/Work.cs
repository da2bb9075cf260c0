using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Subject;

public static class Work
{
    public static int[] Numbers(int count)
    {
        var random = new Random(1);
        return Enumerable.Range(0, count).Select(_ => random.Next()).ToArray();
    }

    public static ulong Mix(ulong state)
    {
        state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9;
        return (state ^ (state >> 27)) * 0x94D049BB133111EB;
    }

    public static string Format(int left, int right) => $"{left}:{right}";

    // Interfaces and delegates, whose speed depends on profile-guided optimisation.
    public static int Query(IEnumerable<int> numbers) => numbers.Where(n => n % 3 != 0).Select(n => n & 255).Sum();

    public static int Index(int[] numbers)
    {
        var places = new Dictionary<int, int>();
        for (int place = 0; place < numbers.Length; place++) places[numbers[place]] = place;
        return places.Count;
    }

    public static int Join(int[] numbers)
    {
        var text = new StringBuilder();
        foreach (int number in numbers) text.Append(number).Append(',');
        return text.Length;
    }

    // A large copy would bring on full collections, after which the runtime allocates for itself. No two runs then agree.
    public static int[] Sort(int[] numbers, int[] scratch)
    {
        numbers.CopyTo(scratch, 0);
        Array.Sort(scratch);
        return scratch[..1000];
    }
}
