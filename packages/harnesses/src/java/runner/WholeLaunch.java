package perfbot;

import java.io.FileOutputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * Runs benchmarks in JMH's own runner.
 * Its arguments: the result file, the rows' prefix, the classes, and then the names.
 */
public final class WholeLaunch {
  private static final int ITERATIONS = 2;

  private WholeLaunch() {}

  public static void main(String[] arguments) throws Exception {
    List<String> names = Arrays.asList(arguments).subList(3, arguments.length);
    Json rows = new Json().add("[");
    for (Benchmark one : Benchmark.in(Arrays.asList(arguments[2].split(",")))) {
      if (!names.contains(one.name())) continue;
      rows.item().add("{\"name\":").text(arguments[1] + one.name()).add(",\"unit\":\"ns\",\"value\":");
      try {
        rows.add(Double.toString(nanosecondsOf(one)));
      } catch (InvocationTargetException thrown) {
        Throwable cause = Jmh.causeOf(thrown).getCause();
        Throwable[] errors = cause == null ? new Throwable[0] : cause.getSuppressed();
        rows.text(String.valueOf(errors.length > 0 ? errors[0] : Jmh.causeOf(thrown)));
      }
      rows.add("}");
    }
    try (OutputStream file = new FileOutputStream(arguments[0])) {
      rows.add("]").writeTo(file);
    }
  }

  /** One short fork, since there are many launches. */
  private static double nanosecondsOf(Benchmark one) throws ReflectiveOperationException {
    Object options = Jmh.make("runner.options.OptionsBuilder");
    Jmh.call(options, "include", "^" + Pattern.quote(one.method) + "$");
    for (Map.Entry<String, String> parameter : one.parameters.entrySet()) {
      Jmh.call(options, "param", parameter.getKey(), new String[] {parameter.getValue()});
    }
    Jmh.call(options, "mode", Jmh.constant("annotations.Mode", one.mode));
    Jmh.call(options, "timeUnit", TimeUnit.NANOSECONDS);
    Jmh.call(options, "forks", 1);
    Jmh.call(options, "warmupForks", 0);
    Jmh.call(options, "shouldFailOnError", true);
    if (!one.isSingleShot()) {
      Object second = Jmh.call(Jmh.type("runner.options.TimeValue"), "seconds", 1L);
      for (String phase : new String[] {"warmup", "measurement"}) {
        Jmh.call(options, phase + "Iterations", ITERATIONS);
        Jmh.call(options, phase + "Time", second);
      }
    }
    Object result = Jmh.call(Jmh.make("runner.Runner", Jmh.call(options, "build")), "runSingle");
    double score = (Double) Jmh.call(Jmh.call(result, "getPrimaryResult"), "getScore");
    return one.mode.equals("Throughput") ? 1 / score : score;
  }
}
