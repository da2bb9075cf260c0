package perfbot;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** For a profile: when the timed stretches ran, and what they used. */
final class ProfileMeter {
  private static final byte[] ENABLE = "enable\n".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] DISABLE = "disable\n".getBytes(StandardCharsets.US_ASCII);
  /** Later stretches are counted, but their samples are left out. */
  private static final int MOST_WINDOWS = 1 << 14;

  private final Heap heap;
  private final OutputStream toPerf;
  private final InputStream fromPerf;
  private final byte[] acknowledgement = new byte[5];
  private final long[] times = new long[2 * MOST_WINDOWS];
  /** What reading the count allocates by itself. */
  private final long ownBytes;
  private int timeCount;
  private long allocated;
  private long collections;
  private long collectingNs;
  private long cpuNs;
  private long faults;
  private long switches;

  ProfileMeter(Heap heap, boolean switchesPerf) {
    this.heap = heap;
    toPerf = switchesPerf ? new FileOutputStream(Channel.descriptor(5)) : null;
    fromPerf = switchesPerf ? new FileInputStream(Channel.descriptor(6)) : null;
    heap.allocated();
    ownBytes = -heap.allocated() + heap.allocated();
  }

  void open() throws IOException {
    collections -= heap.collections();
    collectingNs -= heap.collectingNs();
    allocated -= heap.allocated() + ownBytes;
    tell(ENABLE);
    note();
  }

  void close() throws IOException {
    note();
    tell(DISABLE);
    allocated += heap.allocated();
    collections += heap.collections();
    collectingNs += heap.collectingNs();
  }

  /** Those of a whole slice. */
  void add(Readings readings) {
    cpuNs += readings.rise(Readings.CPU);
    faults += readings.rise(Readings.FAULTS);
    switches += readings.rise(Readings.SLEEPS);
  }

  private void note() {
    if (timeCount < times.length) times[timeCount++] = System.nanoTime();
  }

  private void tell(byte[] command) throws IOException {
    if (toPerf == null) return;
    toPerf.write(command);
    if (fromPerf.read(acknowledgement) < 0) throw new IOException("perf has ended.");
  }

  Json report(Json answer) {
    answer.add("{\"type\":\"profiled\",\"notes\":[],\"windows\":[");
    for (int index = 0; index < timeCount; index += 2) {
      answer.item().add("[").add(times[index]).add(",").add(times[index + 1]).add("]");
    }
    answer.add("],\"usage\":{\"allocated\":").add(allocated);
    answer.add(",\"collections\":").add(collections).add(",\"collectingNs\":").add(collectingNs);
    if (cpuNs > 0) answer.add(",\"userNs\":").add(cpuNs).add(",\"pageFaults\":").add(faults);
    // Waiting for perf's answers is a switch too.
    if (cpuNs > 0 && toPerf == null) answer.add(",\"contextSwitches\":").add(switches);
    return answer.add("}}");
  }
}
