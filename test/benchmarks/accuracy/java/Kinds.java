package subject;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class Kinds {
  private final Work work = new Work();

  @Benchmark
  public int tiny() {
    return work.tiny();
  }

  @Benchmark
  public int arithmetic() {
    return work.arithmetic();
  }

  @Benchmark
  public void strings() {
    work.strings();
  }

  @Benchmark
  public void allocation() {
    work.allocation();
  }

  @Benchmark
  public void maps() {
    work.maps();
  }

  @Benchmark
  public void parsing() {
    work.parsing();
  }

  @Benchmark
  public void sorting() {
    work.sorting();
  }

  @Benchmark
  public void memory() {
    work.memory();
  }
}
