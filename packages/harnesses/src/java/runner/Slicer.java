package perfbot;

import java.io.IOException;
import java.lang.management.ManagementFactory;

/** Serves the requests that follow {@code select}, from inside the workload's iterations. */
final class Slicer {
  /** The compilers count as done once they have rested for this much of the benchmark's time. */
  private static final long QUIET_NS = 60_000_000;
  /** Less is some small method, as often one that only the runner calls. */
  private static final long LEAST_COMPILING_NS = 1_000_000;

  private final Workload workload;
  private final Readings readings = Readings.ofThisThread();
  private final Heap heap = new Heap();
  private final Json answer = new Json();
  private final long startNs = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  private final String operationsPerCall;
  private ProfileMeter meter;
  private boolean isSetUp;
  private boolean isFinished;
  private long compilerNs;
  private long quietNs;

  /** The slice that is being served, which may take several iterations. */
  private int count;
  private int callsLeft;
  private long wallNs;
  private boolean areSums;

  Slicer(Workload workload) throws IOException {
    this.workload = workload;
    operationsPerCall = Double.toString(workload.operationsPerCall());
  }

  void serve() throws Exception {
    while (!isFinished) workload.iterate(thread -> serveIteration());
    Channel.send(answer.add("{\"type\":\"finished\",\"warnings\":[]}"));
  }

  private void serveIteration() throws Exception {
    if (!isSetUp) {
      isSetUp = true;
      long loadNs = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - startNs;
      Channel.send(answer.add("{\"type\":\"selected\",\"loadNs\":").add(loadNs).add("}"));
    }
    long iterationNs = workload.iterationNs();
    for (long spentNs = 0; callsLeft > 0 || awaitSlice(); ) {
      if (spentNs > iterationNs) {
        areSums = true;
        return;
      }
      spentNs += timeStretch(iterationNs == 0 ? 1 : callsLeft);
      if (callsLeft == 0) report(false);
    }
    workload.endTrial();
    isFinished = true;
  }

  /** Answers all else, until calls are wanted. False when the launch is to finish. */
  private boolean awaitSlice() throws Exception {
    while (true) {
      Request request = Channel.receive();
      if (request.is("finish")) return false;
      if (request.is("start-profile")) {
        meter = new ProfileMeter(heap, request.flag("\"switchesPerf\":"));
        Channel.send(answer.add("{\"type\":\"profiling\"}"));
      } else if (request.is("stop-profile")) {
        Channel.send(meter.report(answer));
        meter = null;
      } else {
        count = request.count();
        if (!request.flag("\"empty\":")) break;
        timeNothing();
      }
    }
    callsLeft = count;
    heap.mark();
    return true;
  }

  private long timeStretch(int calls) throws Exception {
    if (readings != null) readings.open();
    if (meter != null) meter.open();
    long ns = Math.max(1, workload.time(calls));
    if (meter != null) meter.close();
    if (readings != null) readings.close();
    callsLeft -= calls;
    wallNs += ns;
    return ns;
  }

  /** JMH takes nothing off for its loop, so only the reading of the clock is the harness's own. */
  private void timeNothing() throws IOException {
    if (readings != null) readings.open();
    long start = System.nanoTime();
    wallNs = System.nanoTime() - start;
    if (readings != null) readings.close();
    report(true);
  }

  private void report(boolean isEmpty) throws IOException {
    double operations = count * workload.operationsPerCall();
    answer.add("{\"type\":\"timed\",\"operationsPerCall\":").add(operationsPerCall).add(",\"operations\":");
    if (operations == (long) operations) answer.add((long) operations);
    else answer.add(Double.toString(operations));
    answer.add(",\"wallNs\":").add(wallNs);
    // The garbage that warms the heap is collected before the next slice, which must not pay for that.
    boolean hasWarmed = !isEmpty && heap.warmIfUsed();
    if (readings != null) {
      if (!isEmpty && readings.others.seesCompiler) answer.add(",\"compiling\":").add(isCompiling());
      if (!workload.hasWorkBetweenCalls()) readings.addTo(answer, areSums || hasWarmed);
      if (meter != null && !isEmpty) meter.add(readings);
      readings.clear();
    }
    wallNs = 0;
    areSums = false;
    Channel.send(answer.add("}"));
  }

  private boolean isCompiling() {
    long compiledNs = readings.others.compilerNs - compilerNs;
    compilerNs += compiledNs;
    quietNs = compiledNs > Math.max(LEAST_COMPILING_NS, wallNs / 50) ? 0 : quietNs + wallNs;
    return quietNs < QUIET_NS;
  }
}
