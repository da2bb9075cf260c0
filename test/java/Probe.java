package perfbot;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** Work for the parts of the runner that need no JMH. Each call sleeps, and has another thread work. */
public final class Probe implements Workload {
  private final Crew crew = new Crew(2);
  private int iterations;

  public static final class Point {
    public int x = 1;
    private final long cache = System.nanoTime();
  }

  public static void main(String[] none) throws Exception {
    Map<String, Object> map = new HashMap<>(Collections.singletonMap("a", new int[] {1}));
    List<String> texts = new java.util.ArrayList<>();
    for (Object value : new Object[] {
      new LinkedHashSet<>(Arrays.asList(2, 1)), Arrays.asList(2, 1), 0.1 + 0.2, map, new Point(),
          "" + new Object(), Channel.receive().name()
    }) {
      texts.add(new ValueText().of(value));
    }
    Channel.send(new Json().add("{\"type\":\"called\",\"usedUp\":null,\"outputs\":").texts(texts).add("}"));
    try {
      new Slicer(new Probe()).serve();
    } catch (Throwable error) {
      Channel.fail(error);
    }
  }

  @Override
  public void iterate(Crew.Work body) throws Exception {
    iterations++;
    Thread.sleep(iterations == 1 ? 0 : 300);
    crew.together(thread -> crew.gather(body));
  }

  @Override
  public long time(int calls) throws Exception {
    long start = System.nanoTime();
    crew.together(thread -> {
      if (thread == 0) Thread.sleep(calls);
      java.lang.management.ThreadMXBean clock = java.lang.management.ManagementFactory.getThreadMXBean();
      for (long end = clock.getCurrentThreadCpuTime()
          + thread * 10_000_000L; clock.getCurrentThreadCpuTime() < end; ) {}
    });
    return System.nanoTime() - start;
  }

  @Override
  public void endTrial() {
    throw new IllegalStateException(iterations + " iterations");
  }

  @Override
  public long iterationNs() {
    return 0;
  }

  @Override
  public double operationsPerCall() {
    return 2.5;
  }

  @Override
  public boolean hasWorkBetweenCalls() {
    return false;
  }
}
