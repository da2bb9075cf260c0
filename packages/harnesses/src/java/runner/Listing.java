package perfbot;

import java.io.FileOutputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Writes to a file what a class path has of benchmarks, and how each must be launched. It runs none of their code. */
public final class Listing {
  private static final String HINTS = "-XX:CompileCommandFile=";

  private Listing() {}

  public static void main(String[] arguments) throws Exception {
    Json json = new Json().add("{\"java\":").text(System.getProperty("java.specification.version"));
    json.add(",\"vm\":").text(System.getProperty("java.vm.name") + " " + System.getProperty("java.version"));
    json.add(",\"jmh\":").text((String) Jmh.call(Jmh.type("util.Version"), "getPlainVersion"));
    json.add(",\"hints\":").texts(compilerHints(Paths.get(arguments[0] + ".hints"))).add(",\"benchmarks\":[");
    for (Benchmark one : Benchmark.in(Collections.singletonList(""))) {
      json.item().add("{\"package\":").text(one.packageName).add(",\"name\":").text(one.name());
      json.add(",\"lacksValues\":").add(one.parameters == null).add(",\"jvmArguments\":").texts(one.jvmArguments());
      json.add(",\"unsliced\":").text(whyUnsliced(one)).add("}");
    }
    try (OutputStream file = new FileOutputStream(arguments[0])) {
      json.add("]}").writeTo(file);
    }
  }

  /** JMH's own options for a fork: what may be inlined, and which blackholes there are. Its file is a temporary one. */
  private static List<String> compilerHints(Path copy) throws Exception {
    List<String> options = new ArrayList<>();
    Jmh.call(Jmh.type("runner.CompilerHints"), "addCompilerHints", options);
    for (int index = 0; index < options.size(); index++) {
      if (!options.get(index).startsWith(HINTS)) continue;
      Files.write(copy, Files.readAllBytes(Paths.get(options.get(index).substring(HINTS.length()))));
      options.set(index, HINTS + copy);
    }
    return options;
  }

  /** It follows the benchmark's name. Null where slices will do. */
  private static String whyUnsliced(Benchmark one) throws ReflectiveOperationException {
    if (!Trial.knowsVersion()) return "has a version of JMH that can't be sliced";
    int[] groups = (int[]) Jmh.call(one.entry, "getThreadGroups");
    if (groups.length > 1 || groups[0] > 1) return "is a group, whose threads may wait for each other";
    if (one.setting("Jvm", null) != null) return "names a JVM of its own";
    if (one.isSingleShot() && one.number("WarmupIterations", 0) == 0) return "times a cold single shot";
    try {
      return whyUnsliced(one, new Stub(one));
    } catch (NoSuchMethodException unknown) {
      return "has generated code that can't be sliced";
    } catch (ClassNotFoundException | LinkageError broken) {
      // Its launch says what is missing.
      return null;
    }
  }

  private static String whyUnsliced(Benchmark one, Stub stub) throws ReflectiveOperationException {
    for (Class<?> state : stub.states) {
      if (stub.fieldsFor(state).isEmpty()) return "has a group's state";
    }
    Method target = stub.target(one);
    if (target != null && Arrays.asList(target.getParameterTypes()).contains(Jmh.type("infra.Control"))) {
      return "waits for the end of an iteration";
    }
    boolean hasUntimedWork = one.isSingleShot() || stub.hasFixtures("Invocation");
    return one.number("Threads", 1) != 1 && hasUntimedWork ? "has set-ups between the calls of several threads" : null;
  }
}
