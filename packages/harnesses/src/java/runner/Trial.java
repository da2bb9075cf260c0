package perfbot;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Drives a benchmark's generated code in the place of JMH's own runner. */
final class Trial implements Workload {
  /** After so many calls the loop is compiled, and a loop of none would have it compiled again. */
  private static final int HOT_CALLS = 1000;

  final Stub stub;
  final Object[] instances;
  private final Benchmark benchmark;
  private final Crew crew;
  private final Object[] threadParams;
  private final Object[] results;
  private final Object[][] loopArguments;
  private final Object iterationParams;
  private final Object benchmarkParams;
  private final Method getTime = Jmh.type("results.RawResults").getMethod("getTime");
  private final Crew.Work loop = this::loop;
  private final int batchSize;
  private final long iterationNs;
  private final double operationsPerCall;
  private final boolean hasWorkBetweenCalls;
  private final int countIndex;
  private Object control;
  private long calls;

  Trial(Benchmark benchmark) throws ReflectiveOperationException {
    this.benchmark = benchmark;
    stub = new Stub(benchmark);
    int threads = benchmark.threads();
    crew = new Crew(threads);
    instances = new Object[threads];
    threadParams = new Object[threads];
    results = new Object[threads];
    loopArguments = new Object[threads][];
    countIndex = stub.loop.getParameterCount() - stub.states.size() - 1;
    batchSize = benchmark.number("MeasurementBatchSize", 1);
    Object time = benchmark.setting("MeasurementTime", Jmh.constant("runner.Defaults", "MEASUREMENT_TIME"));
    Object type = Jmh.constant("runner.IterationType", "MEASUREMENT");
    iterationParams =
        Jmh.make("infra.IterationParams", type, benchmark.number("MeasurementIterations", 5), time, batchSize);
    benchmarkParams = benchmarkParams(threads);

    long declaredNs = (Long) Jmh.call(time, "convertTo", TimeUnit.NANOSECONDS);
    iterationNs = benchmark.isSingleShot() ? 0 : stub.hasFixtures("Iteration") ? declaredNs : Long.MAX_VALUE;
    hasWorkBetweenCalls = stub.hasFixtures("Invocation");
    // As JMH has it, a throughput is that of all threads together, and any other figure that of one.
    double operations =
        benchmark.number("OperationsPerInvocation", 1) * (benchmark.mode.equals("Throughput") ? threads : 1);
    operationsPerCall = benchmark.isSingleShot() ? operations : operations / batchSize;
  }

  /** Whether this version of JMH has the constructors that are called here. */
  static boolean knowsVersion() throws ClassNotFoundException {
    boolean hasControl =
        Jmh.constructor("runner.InfraControl", 6) != null || Jmh.constructor("runner.InfraControl", 8) != null;
    return hasControl
        && Jmh.constructor("infra.BenchmarkParams", 21) != null
        && Jmh.constructor("infra.IterationParams", 4) != null
        && Jmh.constructor("infra.ThreadParams", 10) != null
        && Jmh.constructor("results.RawResults", 0) != null;
  }

  private Object benchmarkParams(int threads) throws ReflectiveOperationException {
    Object workload = Jmh.make("runner.WorkloadParams");
    for (Map.Entry<String, String> one : benchmark.parameters.entrySet()) {
      Jmh.call(workload, "put", one.getKey(), one.getValue(), 0);
    }
    return Jmh.make(
        "infra.BenchmarkParams",
        benchmark.method, benchmark.generatedClass + "." + stub.iteration.getName(), false,
        threads, new int[] {1}, Collections.emptyList(),
        1, 0, iterationParams, iterationParams,
        Jmh.constant("annotations.Mode", benchmark.mode), workload,
        benchmark.setting("TimeUnit", TimeUnit.SECONDS), benchmark.number("OperationsPerInvocation", 1),
        System.getProperty("java.home") + "/bin/java", benchmark.jvmArguments(),
        System.getProperty("java.version"), System.getProperty("java.vm.name"), System.getProperty("java.vm.version"),
        Jmh.call(Jmh.type("util.Version"), "getPlainVersion"),
        benchmark.setting("Timeout", Jmh.constant("runner.Defaults", "TIMEOUT")));
  }

  @Override
  public void iterate(Crew.Work body) throws Exception {
    // The generated code counts this latch down between its loop and its clean-ups, so the body can run there.
    CountDownLatch beforeTearDown = new CountDownLatch(instances.length) {
      @Override
      public void countDown() {
        try {
          crew.gather(thread -> enter(body));
        } catch (Throwable error) {
          Channel.fail(error);
        }
        super.countDown();
      }
    };
    CountDownLatch beforeSetUp = new CountDownLatch(instances.length);
    Object shared = Jmh.make("infra.Control");
    control = Jmh.constructor("runner.InfraControl", 8) != null
        ? Jmh.make("runner.InfraControl", benchmarkParams, iterationParams, beforeSetUp, beforeTearDown,
            control == null, false, false, shared)
        : Jmh.make("runner.InfraControl", benchmarkParams, iterationParams, beforeSetUp, beforeTearDown, false, shared);
    // With this flag its own loop makes no call.
    set("volatileSpoiler", benchmark.isSingleShot() || calls < HOT_CALLS);
    calls = 0;
    crew.together(thread -> {
      if (instances[thread] == null) prepare(thread);
      stub.iteration.invoke(instances[thread], control, threadParams[thread]);
    });
  }

  private void prepare(int thread) throws ReflectiveOperationException {
    int threads = instances.length;
    instances[thread] = stub.type.getConstructor().newInstance();
    threadParams[thread] = Jmh.make("infra.ThreadParams", thread, threads, thread, threads, 0, 1, 0, 1, 0, 1);
    results[thread] = Jmh.make("results.RawResults");
  }

  private void enter(Crew.Work body) throws Exception {
    set("volatileSpoiler", false);
    for (int thread = 0; thread < instances.length; thread++) {
      Object[] arguments = stub.argumentsFor(stub.loop, instances[thread]);
      arguments[0] = control;
      arguments[1] = results[thread];
      loopArguments[thread] = arguments;
    }
    body.run(0);
  }

  private void set(String flag, boolean value) throws ReflectiveOperationException {
    Jmh.field(control.getClass(), flag).setBoolean(control, value);
  }

  private void loop(int thread) throws ReflectiveOperationException {
    stub.loop.invoke(null, loopArguments[thread]);
  }

  @Override
  public long time(int count) throws Exception {
    Integer boxed = benchmark.isSingleShot() ? batchSize : count;
    for (Object[] arguments : loopArguments) arguments[countIndex] = boxed;
    calls += count;
    long start = System.nanoTime();
    crew.together(loop);
    return instances.length > 1 ? System.nanoTime() - start : (Long) getTime.invoke(results[0]);
  }

  @Override
  public void endTrial() throws ReflectiveOperationException {
    set("lastIteration", true);
  }

  @Override
  public long iterationNs() {
    return iterationNs;
  }

  @Override
  public double operationsPerCall() {
    return operationsPerCall;
  }

  @Override
  public boolean hasWorkBetweenCalls() {
    return hasWorkBetweenCalls;
  }
}
