package perfbot;

import com.sun.management.ThreadMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/**
 * Until the young generation has its final size, allocations land on pages that the process has never touched, and pay
 * for the faults. A long run pays that once, and a short launch would pay it throughout.
 */
final class Heap {
  private static final int CHUNK = 64 * 1024;
  private static final int COLLECTIONS = 4;
  private static final long MOST_WARMING_NS = 500_000_000;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
  @SuppressWarnings("deprecation") // Its successor came with Java 19.
  private final long[] own = {Thread.currentThread().getId()};
  /** Epsilon never collects. */
  private boolean isWarm = collectors.isEmpty() || collectors.get(0).getName().startsWith("Epsilon");
  private int slicesThatAllocated;
  private long marked;
  byte[] garbage;

  void mark() {
    if (!isWarm) marked = threads.getThreadAllocatedBytes(own)[0];
  }

  /** The first calls allocate anyway, as they load classes. */
  boolean warmIfUsed() {
    if (isWarm || threads.getThreadAllocatedBytes(own)[0] - marked < CHUNK || ++slicesThatAllocated < 3) return false;
    isWarm = true;
    long start = System.nanoTime();
    for (long last = collections() + COLLECTIONS; collections() < last && System.nanoTime() - start < MOST_WARMING_NS; ) {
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
