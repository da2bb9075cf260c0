using System.Collections.Generic;
using System.Linq;

namespace Subject;

public partial class Work
{
    private readonly IEnumerable<int> numbers = Enumerable.Range(0, 200).ToList();
    private ulong state = 1;

    private static ulong Mix(ulong state)
    {
        state = (state ^ (state >> 30)) * 0xBF58476D1CE4E5B9;
        return (state ^ (state >> 27)) * 0x94D049BB133111EB;
    }

    public ulong Tiny() => state = Mix(state);

    public ulong Arithmetic()
    {
        for (int done = 0; done < units; done++) state = Mix(state);
        return state;
    }

    public int Strings()
    {
        int length = 0;
        for (int done = 0; done < units; done++) length += $"{state}:{state + 1}".ToUpperInvariant().Length;
        return length;
    }

    public int Query()
    {
        int total = 0;
        for (int done = 0; done < units; done++) total += numbers.Where(n => n % 3 != 0).Select(n => n & 255).Sum();
        return total;
    }
}
