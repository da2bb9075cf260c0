import type { Request } from '@perfbot/contracts';

/** All of a job that a harness sees. */
export interface Task {
  request: Request;
  /** From the repository's configuration. `build` is the suite's, where that has one. */
  config: { build?: string[]; runtime?: string; settings?: Record<string, string[] | undefined> };
  /** What the suite's entries for this harness name. */
  paths: string[];
  /** The suite has commands or sizes, which may need all that the repository builds. */
  hasCommands: boolean;
}
