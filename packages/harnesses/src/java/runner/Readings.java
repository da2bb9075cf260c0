package perfbot;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** The kernel's counters at the start and the end of a slice, each added up over its timed stretches. */
final class Readings {
  static final int CPU = 0;
  static final int SLEEPS = 3;
  static final int FAULTS = 6;
  private static final int RUN = 1;
  private static final int WAIT = 2;
  private static final int OTHERS_WAIT = 4;
  private static final int CHILD_FAULTS = 5;
  private static final String[] KEYS = {
    "{\"cpuNs\":", ",\"runNs\":", ",\"waitNs\":", ",\"sleeps\":", ",\"othersWaitNs\":", ",\"childFaults\":"
  };
  private static final String OWN = "/proc/thread-self/";
  private static final char[] NAME_END = {')'};
  private static final char[] VOLUNTARY = "\nvoluntary_ctxt_switches:\t".toCharArray();

  final OtherThreads others = new OtherThreads();
  private final ThreadMXBean clock = ManagementFactory.getThreadMXBean();
  private final ProcFile process = new ProcFile("/proc/self/stat");
  private final ProcFile schedstat = new ProcFile(OWN + "schedstat");
  private final ProcFile status = new ProcFile(OWN + "status");
  private final ProcFile children = new File(OWN + "children").exists() ? new ProcFile(OWN + "children") : null;
  private final long[] start = new long[FAULTS + 1];
  private final long[] end = new long[FAULTS + 1];

  private Readings() throws IOException {}

  /** For the calling thread. Null on a system that doesn't keep them. */
  static Readings ofThisThread() throws IOException {
    return new File(OWN + "schedstat").exists() ? new Readings() : null;
  }

  void open() throws IOException {
    readOthers(start);
    readWaits(start);
    readClock(start);
  }

  void close() throws IOException {
    readClock(end);
    readWaits(end);
    readOthers(end);
  }

  private void readClock(long[] sums) {
    long runNs = clock.getCurrentThreadCpuTime();
    sums[RUN] += runNs;
    sums[CPU] += runNs;
  }

  private void readWaits(long[] sums) {
    if (schedstat.read()) sums[WAIT] += schedstat.number(0, 1);
    if (status.read()) sums[SLEEPS] += status.number(status.after(VOLUNTARY), 0);
  }

  private void readOthers(long[] sums) throws IOException {
    process.read();
    int fields = process.after(NAME_END);
    sums[FAULTS] += process.number(fields, 8);
    sums[CHILD_FAULTS] += process.number(fields, 9);
    others.read(process.number(fields, 18));
    sums[CPU] += others.runNs;
    sums[OTHERS_WAIT] += others.waitNs;
  }

  long rise(int counter) {
    return end[counter] - start[counter];
  }

  void addTo(Json answer, boolean areSums) {
    answer.add(",\"readings\":{\"areSums\":").add(areSums);
    add(answer.add(",\"start\":"), start);
    add(answer.add(",\"end\":"), end);
    answer.add(",\"hasRunningChild\":").add(children != null && children.read()).add("}");
  }

  private static void add(Json answer, long[] sums) {
    for (int index = 0; index < KEYS.length; index++) answer.add(KEYS[index]).add(sums[index]);
    answer.add("}");
  }

  void clear() {
    for (int index = 0; index < start.length; index++) start[index] = end[index] = 0;
  }
}
