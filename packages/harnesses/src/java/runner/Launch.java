package perfbot;

import java.util.Arrays;
import java.util.Collection;

/** Speaks the launch protocol for the benchmarks of the classes that its arguments name. */
public final class Launch {
  private Launch() {}

  public static void main(String[] classes) {
    try {
      // Starting it has code compiled again, so it comes before the warm-up.
      String profileFolder = System.getenv("PERFBOT_PROFILE_FOLDER");
      FlightRecording recording = profileFolder == null ? null : new FlightRecording();
      serve(Benchmark.in(Arrays.asList(classes)));
      if (recording != null) recording.write(profileFolder);
    } catch (Throwable error) {
      Channel.fail(error);
    }
    System.exit(0);
  }

  private static void serve(Collection<Benchmark> benchmarks) throws Exception {
    Json loaded = new Json().add("{\"type\":\"loaded\",\"runtime\":[],\"benchmarks\":[");
    for (Benchmark one : benchmarks) loaded.item().add("{\"name\":").text(one.name()).add("}");
    Channel.send(loaded.add("]}"));

    Request request = Channel.receive();
    if (request.is("finish")) {
      Channel.send(new Json().add("{\"type\":\"finished\",\"warnings\":[]}"));
      return;
    }
    String name = request.name();
    for (Benchmark one : benchmarks) {
      if (!one.name().equals(name)) continue;
      if (request.is("call")) new FirstCalls(one).answer();
      else new Slicer(new Trial(one)).serve();
      return;
    }
    throw new IllegalArgumentException("There is no benchmark " + name);
  }
}
