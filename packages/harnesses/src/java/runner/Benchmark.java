package perfbot;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A method of JMH's list, with one value for each of its parameters. */
final class Benchmark {
  /** Where it has several, it is measured once, in the first of these. */
  private static final List<String> MODES = Arrays.asList("AverageTime", "Throughput", "SampleTime", "SingleShotTime");

  final Object entry;
  /** Null where one has no values. */
  final Map<String, String> parameters;
  /** With its package and its class. */
  final String method;
  final String packageName;
  final String generatedClass;
  final String mode;

  private Benchmark(Object entry, Map<String, String> parameters) throws ReflectiveOperationException {
    this.entry = entry;
    this.parameters = parameters;
    method = (String) Jmh.call(entry, "getUsername");
    generatedClass = (String) Jmh.field(entry.getClass(), "generatedClassQName").get(entry);
    packageName = generatedClass.replaceFirst("\\.\\w*generated\\.[^.]+$", "");
    mode = Jmh.call(entry, "getMode").toString().replace("All", MODES.get(0));
  }

  /** Those of the classes whose names start with any of these. */
  static Collection<Benchmark> in(List<String> classes) throws IOException, ReflectiveOperationException {
    Map<String, Benchmark> found = new LinkedHashMap<>();
    for (URL list : Collections.list(Benchmark.class.getClassLoader().getResources("META-INF/BenchmarkList"))) {
      try (BufferedReader lines = new BufferedReader(new InputStreamReader(list.openStream(),
          StandardCharsets.UTF_8))) {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          if (!line.trim().isEmpty() && !line.startsWith("#") && hasAny(line, classes)) add(line, found);
        }
      }
    }
    return found.values();
  }

  private static boolean hasAny(String line, List<String> classes) {
    for (String name : classes) {
      if (line.contains(" " + name)) return true;
    }
    return false;
  }

  private static void add(String line, Map<String, Benchmark> found) throws ReflectiveOperationException {
    Object entry = Jmh.make("runner.BenchmarkListEntry", line);
    Map<?, ?> values = (Map<?, ?>) Jmh.call(Jmh.call(entry, "getParams"), "orElse", Collections.emptyMap());
    List<Map<String, String>> combinations = combinationsOf(values);
    if (combinations.isEmpty()) combinations.add(null);
    for (Map<String, String> parameters : combinations) {
      Benchmark one = new Benchmark(entry, parameters);
      String key = one.packageName + " " + one.name();
      Benchmark other = found.get(key);
      if (other == null || MODES.indexOf(one.mode) < MODES.indexOf(other.mode)) found.put(key, one);
    }
  }

  private static List<Map<String, String>> combinationsOf(Map<?, ?> values) {
    List<Map<String, String>> all = new ArrayList<>();
    all.add(new TreeMap<>());
    for (Map.Entry<?, ?> parameter : values.entrySet()) {
      List<Map<String, String>> longer = new ArrayList<>();
      for (Map<String, String> earlier : all) {
        for (String value : (String[]) parameter.getValue()) {
          Map<String, String> one = new TreeMap<>(earlier);
          one.put((String) parameter.getKey(), value);
          longer.add(one);
        }
      }
      all = longer;
    }
    return all;
  }

  /** Such as {@code Bench.hash(size: 8)}. */
  String name() {
    String own = method.substring(packageName.length() + 1);
    if (parameters == null || parameters.isEmpty()) return own;
    List<String> settings = new ArrayList<>();
    for (Map.Entry<String, String> one : parameters.entrySet()) settings.add(one.getKey() + ": " + one.getValue());
    return own + "(" + String.join(", ", settings) + ")";
  }

  String methodName() {
    return method.substring(method.lastIndexOf('.') + 1);
  }

  boolean isSingleShot() {
    return mode.equals("SingleShotTime");
  }

  /** What its annotations say, by the name of the entry's getter. */
  Object setting(String name, Object otherwise) throws ReflectiveOperationException {
    return Jmh.call(Jmh.call(entry, "get" + name), "orElse", otherwise);
  }

  int number(String name, int otherwise) throws ReflectiveOperationException {
    return (Integer) setting(name, otherwise);
  }

  /** Less than 0 stands for all processors, or for half of them. */
  int threads() throws ReflectiveOperationException {
    int threads = number("Threads", 1);
    return threads > 0 ? threads : Math.max(1, Runtime.getRuntime().availableProcessors() / -threads);
  }

  List<String> jvmArguments() throws ReflectiveOperationException {
    List<String> arguments = new ArrayList<>();
    for (String name : new String[] {"JvmArgsPrepend", "JvmArgs", "JvmArgsAppend"}) {
      for (Object one : (Collection<?>) setting(name, Collections.emptyList())) arguments.add((String) one);
    }
    return arguments;
  }
}
