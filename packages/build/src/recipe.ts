import type { Suite } from '@perfbot/config';
import type { Harness, Task } from '@perfbot/harnesses';

/** What all sides of a job are built by. */
export interface BuildRecipe {
  harness: Harness;
  task: Task;
  suite: Suite | null;
  /** Of the harness's own files. */
  filesHash: string;
}
