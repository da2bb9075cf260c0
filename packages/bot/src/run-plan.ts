import type { Command } from '@perfbot/command';
import type { Request } from '@perfbot/contracts';
import type { ConfigPlace } from './config-place.js';

/** A command, and the address of the comment that holds it. */
export interface Asked {
  command: Command;
  url: string;
  /** Only a rerun has it: the comments that its command is made of, oldest first. Its own is one if it changed anything. */
  repeats?: string[];
}

export interface PlannedSuite {
  request: NonNullable<Request['suite']>;
  /** The private repository that holds its benchmarks, which the job's token must cover. */
  privateSourceId: number | null;
  failsOnWorse: boolean;
}

/** What a run was asked to do, and what that came to when it was accepted. */
export interface RunPlan {
  /** A run that no comment asked for is quiet: its check runs are its results. */
  asked: Asked | null;
  /** What its jobs share. The snippet is for those with no suite. */
  request: Omit<Request, 'suite'>;
  suites: PlannedSuite[];
  configPlace: ConfigPlace;
  /** It is not the comparison that the repository has set up, so its check runs must not stand in for those. */
  isCustom: boolean;
  layout: 'default' | 'classic';
  /** The head of the open pull request that is measured, so that a result can say when it has moved on. */
  pullHead: string | null;
  /** Markdown for the status comment, a paragraph each. */
  statusNotes: string[];
  /** Markdown for each result, a paragraph each. */
  resultNotes: string[];
}
