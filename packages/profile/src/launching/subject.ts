import type { Benchmark as Entry } from '@perfbot/config';
import type { Profile, Role } from '@perfbot/contracts';
import type { Runner } from '@perfbot/harnesses';
import type { CommandVariant, ComparedSide, Endpoint, SlicedSide } from '@perfbot/timing';
import type { Count } from '../counters.js';
import type { Recording } from '../recording.js';
import type { Perf } from './perf.js';

export interface SlicedSubject {
  kind: 'sliced';
  /** As the report's rows have it. */
  name: string;
  sides: SlicedSide[];
  runner: Runner;
}

export interface CommandSubject {
  kind: 'command';
  name: string;
  sides: ComparedSide[];
  benchmark: Entry;
  variant: CommandVariant;
}

export interface ServiceSubject {
  kind: 'service';
  name: string;
  sides: ComparedSide[];
  endpoint: Endpoint;
}

/** What gets one profile. */
export type ProfileSubject = SlicedSubject | CommandSubject | ServiceSubject;

/** Filled as profiling goes on, so that a failure loses nothing that came before it. */
export interface ProfileData {
  profiler: Profile['profiler'];
  recordings: Record<Role, Recording[]>;
  /** For one operation, launch by launch. Where perf and the kernel's accounts have the same count, the latter comes last. */
  counts: Record<Role, Count[][]>;
  notes: string[];
}

export interface Profiling {
  perf: Perf;
  data: ProfileData;
  /** The time limit that the benchmark was measured under. */
  budgetSeconds: number;
  /** Calls `sample` for each launch that the benchmark has time for. */
  repeat(sample: () => Promise<void>): Promise<void>;
}
