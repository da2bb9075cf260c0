package perfbot;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/**
 * The code that JMH has generated for a benchmark. It has a loop for every mode. That of single shots makes a given
 * number of calls, and reads a volatile flag for each as the others do, so it serves as a slice.
 */
final class Stub {
  final Class<?> type;
  /** Runs the set-ups, the loop and the clean-ups of one iteration. */
  final Method iteration;
  final Method loop;
  /** The generated subclasses, each before those that it depends on. */
  final List<Class<?>> states = new ArrayList<>();

  Stub(Benchmark benchmark) throws ReflectiveOperationException {
    type = Jmh.load(benchmark.generatedClass);
    iteration = methodOf(type, benchmark.methodName() + "_SingleShotTime");
    loop = methodOf(type, benchmark.methodName() + "_ss_jmhStub");
    for (Class<?> parameter : loop.getParameterTypes()) {
      if (parameter.getName().endsWith("_jmhType")) states.add(parameter);
    }
  }

  static Method methodOf(Class<?> type, String name) throws NoSuchMethodException {
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name)) return method;
    }
    throw new NoSuchMethodException(name);
  }

  /** The benchmark's own method. */
  Method target(Benchmark benchmark) throws ReflectiveOperationException {
    for (Class<?> state : states) {
      for (Method method : state.getMethods()) {
        boolean isMarked = method.isAnnotationPresent(Jmh.type("annotations.Benchmark").asSubclass(Annotation.class));
        if (isMarked && method.getName().equals(benchmark.methodName())) return method;
      }
    }
    return null;
  }

  boolean hasFixtures(String level) throws ReflectiveOperationException {
    for (Class<?> state : states) {
      if (Jmh.fixtures(state, "Setup", level).size() + Jmh.fixtures(state, "TearDown", level).size() > 0) return true;
    }
    return false;
  }

  /** Those in which the generated class keeps a state, the blackhole or the like. */
  List<Field> fieldsFor(Class<?> wanted) {
    List<Field> fields = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      if (!wanted.isAssignableFrom(field.getType())) continue;
      field.setAccessible(true);
      fields.add(field.getType().getName().contains("." + wanted.getSimpleName() + "_jmh") ? 0 : fields.size(), field);
    }
    return fields;
  }

  /** The arguments for a method, from the fields of one thread's instance. The others are left null. */
  Object[] argumentsFor(Method method, Object instance) throws IllegalAccessException {
    Class<?>[] types = method.getParameterTypes();
    Object[] arguments = new Object[types.length];
    List<Field> taken = new ArrayList<>();
    for (int index = 0; index < types.length; index++) {
      List<Field> fields = fieldsFor(types[index]);
      // A thread has as many of one state as the benchmark takes.
      if (!taken.containsAll(fields)) fields.removeAll(taken);
      if (fields.isEmpty()) continue;
      taken.add(fields.get(0));
      arguments[index] = fields.get(0).get(instance);
    }
    return arguments;
  }
}
