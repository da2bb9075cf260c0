package perfbot;

/** What a launch times. */
interface Workload {
  /** Does the set-ups of an iteration, then {@code body}, and then the clean-ups. The first also sets the trial up. */
  void iterate(Crew.Work body) throws Exception;

  /** Within an iteration: makes so many calls, and gives their time. */
  long time(int calls) throws Exception;

  /** Within an iteration: makes it the last, which also cleans the trial up. */
  void endTrial() throws Exception;

  /** The time of the calls that one iteration may have. With 0 it has a single one. */
  long iterationNs();

  double operationsPerCall();

  /** Untimed work lies between the calls, where no readings can be taken. */
  boolean hasWorkBetweenCalls();
}
