package perfbot;

import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * What the scheduler has counted for all threads but the caller.
 * Java's own clock of the process ticks only every 10 ms.
 */
final class OtherThreads {
  private static final String FOLDER = "/proc/self/task/";
  private static final char[] COMPILER = " Compiler".toCharArray();

  private static final class Task {
    ProcFile schedstat;
    boolean isCompiler;
    long runNs;
    long waitNs;
  }

  private final String own = new File("/proc/thread-self").getCanonicalFile().getName();
  private Map<String, Task> byId = new HashMap<>();
  private Task[] tasks = {};

  long runNs;
  long waitNs;
  long compilerNs;
  /** Before Java 9, threads have no names. */
  boolean seesCompiler;

  OtherThreads() throws IOException {}

  /** {@code count} is that of the process's threads. */
  void read(long count) throws IOException {
    if (addUp() && count == tasks.length + 1) return;
    list();
    addUp();
  }

  private boolean addUp() {
    boolean areAllThere = true;
    for (Task task : tasks) {
      if (!task.schedstat.read()) {
        areAllThere = false;
        continue;
      }
      long ran = task.schedstat.number(0, 0) - task.runNs;
      long waited = task.schedstat.number(0, 1) - task.waitNs;
      task.runNs += ran;
      task.waitNs += waited;
      runNs += ran;
      waitNs += waited;
      if (task.isCompiler) compilerNs += ran;
    }
    return areAllThere;
  }

  private void list() throws IOException {
    Map<String, Task> found = new HashMap<>();
    for (String id : new File(FOLDER).list()) {
      Task task = byId.containsKey(id) ? byId.remove(id) : id.equals(own) ? null : open(id);
      if (task != null) found.put(id, task);
    }
    for (Task ended : byId.values()) ended.schedstat.close();
    byId = found;
    tasks = found.values().toArray(new Task[0]);
  }

  private Task open(String id) {
    try {
      Task task = new Task();
      ProcFile name = new ProcFile(FOLDER + id + "/comm");
      task.isCompiler = name.read() && name.has(COMPILER);
      name.close();
      seesCompiler |= task.isCompiler;
      task.schedstat = new ProcFile(FOLDER + id + "/schedstat");
      return task;
    } catch (IOException ended) {
      return null;
    }
  }
}
