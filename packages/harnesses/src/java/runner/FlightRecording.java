package perfbot;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.Instant;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;

/** Samples stacks with the JDK's Flight Recorder, which also names the methods that were inlined. */
final class FlightRecording {
  private final Recording recording = new Recording();

  FlightRecording() {
    recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
    recording.start();
  }

  /** A line for each sample: its time on the monotonic clock, and then its methods, the innermost first. */
  void write(String folder) throws IOException {
    Path dump = Paths.get(folder, "recording.jfr");
    recording.stop();
    recording.dump(dump);
    Instant now = Instant.now();
    long nowNs = System.nanoTime();
    try (Writer stacks = Files.newBufferedWriter(Paths.get(folder, "stacks.txt"))) {
      for (RecordedEvent event : RecordingFile.readAllEvents(dump)) {
        if (event.getStackTrace() == null) continue;
        stacks.write(Long.toString(nowNs - Duration.between(event.getStartTime(), now).toNanos()));
        for (RecordedFrame frame : event.getStackTrace().getFrames()) {
          RecordedMethod method = frame.getMethod();
          if (!method.isHidden()) stacks.write("\t" + method.getType().getName() + "." + method.getName());
        }
        stacks.write("\n");
      }
    }
  }
}
