package subject;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Each kind repeats one unit of work. */
public final class Work {
  private final int units = Units.count;
  private final int[] numbers = new Random(1).ints(64, 0, 10_000).toArray();
  private final String[] texts = Arrays.stream(numbers).mapToObj(Integer::toString).toArray(String[]::new);
  private final long[] large = new long[1 << 15];
  private Object kept;

  public int tiny() {
    return numbers[3] * 31 / units;
  }

  public int arithmetic() {
    int hash = 0;
    for (int unit = 0; unit < units; unit++) {
      for (int number : numbers) hash = (hash * 31) ^ number;
    }
    return hash;
  }

  public void strings() {
    for (int unit = 0; unit < units; unit++) kept = String.join(",", texts);
  }

  public void allocation() {
    for (int unit = 0; unit < units; unit++) kept = numbers.clone();
  }

  public void maps() {
    for (int unit = 0; unit < units; unit++) {
      Map<String, String> map = new HashMap<>();
      for (String text : texts) map.put(text, text);
      kept = map;
    }
  }

  public void parsing() {
    for (int unit = 0; unit < units; unit++) {
      for (String text : texts) large[0] += Integer.parseInt(text);
    }
  }

  public void sorting() {
    for (int unit = 0; unit < units; unit++) {
      int[] copy = numbers.clone();
      Arrays.sort(copy);
      kept = copy;
    }
  }

  public void memory() {
    for (int unit = 0; unit < units; unit++) Arrays.fill(large, unit);
  }
}
