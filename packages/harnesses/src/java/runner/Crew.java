package perfbot;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** A benchmark's threads. The one that leads is number 0, and the others block until it gives them work. */
final class Crew {
  interface Work {
    void run(int thread) throws Exception;
  }

  private static final Work DISMISSAL = thread -> {};

  private final List<BlockingQueue<Work>> queues = new ArrayList<>();
  private final Semaphore idle = new Semaphore(0);
  private final ThreadLocal<Integer> number = ThreadLocal.withInitial(() -> 0);

  Crew(int size) {
    for (int thread = 1; thread < size; thread++) queues.add(new LinkedBlockingQueue<>());
    for (int thread = 1; thread < size; thread++) {
      int own = thread;
      Thread worker = new Thread(() -> follow(own), "jmh-worker-" + (thread + 1));
      worker.setDaemon(true);
      worker.start();
    }
    awaitOthers();
  }

  /** Returns when every thread has done it. */
  void together(Work work) throws Exception {
    for (int index = 0; index < queues.size(); index++) queues.get(index).add(work);
    work.run(0);
    awaitOthers();
  }

  /** Every thread calls this from within some work. The leader then does its own, and may give the others more. */
  void gather(Work leaders) throws Exception {
    if (number.get() > 0) {
      follow(number.get());
      return;
    }
    awaitOthers();
    leaders.run(0);
    for (BlockingQueue<Work> queue : queues) queue.add(DISMISSAL);
  }

  private void awaitOthers() {
    if (!queues.isEmpty()) idle.acquireUninterruptibly(queues.size());
  }

  private void follow(int thread) {
    number.set(thread);
    try {
      while (true) {
        idle.release();
        Work work = queues.get(thread - 1).take();
        if (work == DISMISSAL) return;
        work.run(thread);
      }
    } catch (Throwable error) {
      Channel.fail(error);
    }
  }
}
