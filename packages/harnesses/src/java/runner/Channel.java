package perfbot;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.util.Arrays;

/** Descriptors 3 and 4. The JVM closes them in every process that it starts. */
final class Channel {
  private static final InputStream IN = new FileInputStream(descriptor(3));
  private static final OutputStream OUT = new FileOutputStream(descriptor(4));
  private static byte[] buffer = new byte[4096];

  private Channel() {}

  /** They may be sockets, which can't be opened by their paths. */
  static FileDescriptor descriptor(int number) {
    try {
      FileDescriptor descriptor = new FileDescriptor();
      Field field = FileDescriptor.class.getDeclaredField("fd");
      field.setAccessible(true);
      field.setInt(descriptor, number);
      return descriptor;
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  /** Only one is ever on its way. It lasts until the next. */
  static Request receive() throws IOException {
    int length = 0;
    do {
      if (length == buffer.length) buffer = Arrays.copyOf(buffer, 2 * length);
      int count = IN.read(buffer, length, buffer.length - length);
      if (count < 0) Runtime.getRuntime().halt(0);
      length += count;
    } while (buffer[length - 1] != '\n');
    return new Request(buffer, length);
  }

  static synchronized void send(Json answer) throws IOException {
    answer.add("\n").writeTo(OUT);
  }

  /** Ends the launch, from any thread. */
  static void fail(Throwable thrown) {
    Throwable error = Jmh.causeOf(thrown);
    StringWriter trace = new StringWriter();
    error.printStackTrace(new PrintWriter(trace));
    String excerpt =
        trace.toString().replaceAll("(?m)^\tat (perfbot\\.|.*(\\.reflect\\.|_jmh|\\.jmh\\.runner\\.)).*\n", "");
    try {
      Json answer = new Json().add("{\"type\":\"failed\",\"message\":").text("The benchmark threw " + error);
      send(answer.add(",\"excerpt\":").text(excerpt).add("}"));
    } catch (IOException closed) {
      error.printStackTrace();
    }
    Runtime.getRuntime().halt(1);
  }
}
