package perfbot;

import com.sun.management.ThreadMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/**
 * Until the young generation has been filled, allocations land on pages that the process has never touched, and pay
 * for the faults. A long run pays that once, and a short launch would pay it throughout.
 */
final class Heap {
  private static final int CHUNK = 64 * 1024;
  private static final int COLLECTIONS = 2;
  private static final long MOST_WARMING_NS = 2_000_000_000;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
  @SuppressWarnings("deprecation") // Its successor came with Java 19.
  private final long[] own = {Thread.currentThread().getId()};
  private final Runtime runtime = Runtime.getRuntime();
  private final boolean collects = !collectors.isEmpty() && !collectors.get(0).getName().startsWith("Epsilon");
  /** A heap that grows moves its young generation. */
  private long warmSize;
  private int slicesThatAllocated;
  private long marked;
  byte[] garbage;

  private boolean isWarm() {
    return !collects || runtime.totalMemory() <= warmSize;
  }

  void mark() {
    if (!isWarm()) marked = threads.getThreadAllocatedBytes(own)[0];
  }

  /** The first calls allocate anyway, as they load classes. */
  boolean warmIfUsed() {
    if (isWarm() || threads.getThreadAllocatedBytes(own)[0] - marked < CHUNK || ++slicesThatAllocated < 3) return false;
    long start = System.nanoTime();
    warmSize = runtime.totalMemory();
    for (long last = collections() + COLLECTIONS; collections() < last
        && System.nanoTime() - start < MOST_WARMING_NS; ) {
      for (int chunk = 0; chunk < 16; chunk++) garbage = new byte[CHUNK];
    }
    return true;
  }

  long allocated() {
    long total = 0;
    for (long bytes : threads.getThreadAllocatedBytes(threads.getAllThreadIds())) total += Math.max(0, bytes);
    return total;
  }

  long collections() {
    long total = 0;
    for (GarbageCollectorMXBean collector : collectors) total += collector.getCollectionCount();
    return total;
  }

  long collectingNs() {
    long total = 0;
    for (GarbageCollectorMXBean collector : collectors) total += collector.getCollectionTime() * 1_000_000;
    return total;
  }
}
