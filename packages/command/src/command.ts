import type { Snippet } from '@perfbot/contracts';

export const ACTIONS = ['run', 'rerun', 'cancel', 'status', 'bisect', 'help'] as const;
export type Action = (typeof ACTIONS)[number];

/** What a comment asks for. What it leaves unsaid is null, empty or false. */
export interface Command {
  action: Action;
  /** One job each: the canonical tags that its worker must have, in the order typed. */
  targets: string[][];
  pr: number | null;
  /** A commit's hash in lower case, perhaps abbreviated. */
  at: string | null;
  /** Revisions such as `main` or `abc1234~1`. A range is the only entry, `a...b`. None starts with a dash. */
  commits: string[];
  suites: string[];
  /** Values for the suites' parameters. */
  params: Record<string, string>;
  /** The hash of the commit whose configuration is to be tried, as `at`. */
  config: string | null;
  filters: string[];
  env: Record<string, string>;
  profile: boolean;
  perfEvents: string[];
  precise: boolean;
  self: boolean;
  /** The harness's options in their long spelling, each followed by its values, one word an entry. */
  harnessArguments: string[];
  snippet: Snippet | null;
  /** The numbers that follow `cancel` or `rerun`. No other command has this, and none that is stored. */
  runs?: number[];
}

export function emptyCommand(): Command {
  return {
    action: 'run',
    targets: [],
    pr: null,
    at: null,
    commits: [],
    suites: [],
    params: {},
    config: null,
    filters: [],
    env: {},
    profile: false,
    perfEvents: [],
    precise: false,
    self: false,
    harnessArguments: [],
    snippet: null,
  };
}
