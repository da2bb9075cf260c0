package perfbot;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;

/** What a benchmark's first calls return. */
final class FirstCalls {
  private static final int MOST_CALLS = 200;
  private static final long MOST_NS = 300_000_000;

  private final Trial trial;
  private final Method target;
  private final List<String> outputs = new ArrayList<>();
  private long startNs;
  private boolean isDone;

  FirstCalls(Benchmark benchmark) throws ReflectiveOperationException {
    // Identity hashes come in the same order in every launch, so a value that holds one would pass for a steady result.
    for (long left = System.nanoTime() / 1000 % 1000; left > 0; left--) System.identityHashCode(new Object());
    trial = new Trial(benchmark);
    target = trial.stub.target(benchmark);
  }

  void answer() throws Exception {
    while (!isDone) trial.iterate(thread -> callInIteration());
    Channel.send(new Json().add("{\"type\":\"called\",\"usedUp\":null,\"outputs\":").texts(outputs).add("}"));
  }

  private void callInIteration() throws Exception {
    if (outputs.isEmpty()) startNs = System.nanoTime();
    do {
      outputs.add(call());
      isDone = !isFirstApart() || outputs.size() == MOST_CALLS || System.nanoTime() - startNs > MOST_NS;
    } while (!isDone && trial.iterationNs() > 0);
    if (isDone) trial.endTrial();
  }

  private boolean isFirstApart() {
    if (outputs.size() < 2) return true;
    String second = outputs.get(1);
    return !Objects.equals(outputs.get(0), second) && Objects.equals(outputs.get(outputs.size() - 1), second);
  }

  /** The generated loop gives its values to the blackhole, so the method is called apart from it. */
  private String call() throws Exception {
    if (target == null || target.getReturnType() == void.class) {
      trial.time(1);
      return null;
    }
    List<Class<?>> states = new ArrayList<>(trial.stub.states);
    Collections.reverse(states);
    runFixtures(states, "Setup");
    Class<?> owner = null;
    for (Class<?> state : states) {
      if (target.getDeclaringClass().isAssignableFrom(state)) owner = state;
    }
    String output = new ValueText().of(invoke(target, trial.stub.fieldsFor(owner).get(0)));
    runFixtures(trial.stub.states, "TearDown");
    return output;
  }

  private void runFixtures(List<Class<?>> states, String kind) throws ReflectiveOperationException {
    for (Class<?> state : new LinkedHashSet<>(states)) {
      for (Field field : trial.stub.fieldsFor(state)) {
        for (Method fixture : Jmh.fixtures(state, kind, "Invocation")) invoke(fixture, field);
      }
    }
  }

  private Object invoke(Method method, Field state) throws ReflectiveOperationException {
    Object instance = trial.instances[0];
    method.setAccessible(true);
    return method.invoke(state.get(instance), trial.stub.argumentsFor(method, instance));
  }
}
