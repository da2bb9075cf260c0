import type { Benchmark as Entry } from '@perfbot/config';
import type { Benchmark } from '@perfbot/harness';
import type { Count, Recording } from '@perfbot/profile';
import type { Profile } from '@perfbot/results';
import type { Way } from '../commands/variants.js';
import type { Stage } from '../stage.js';
import type { Role } from '../timing/pair.js';
import type { Perf } from './perf.js';

interface Member {
  role: Role;
  stage: Stage;
}

export interface SlicedSubject {
  kind: 'sliced';
  /** As the report's rows have it. */
  name: string;
  cast: (Member & { benchmark: Benchmark })[];
}

export interface CommandSubject {
  kind: 'command';
  name: string;
  cast: Member[];
  benchmark: Entry;
  way: Way;
}

/** What gets one profile. */
export type Subject = SlicedSubject | CommandSubject;

/** Filled as the pass goes, so that a failure loses nothing that came before it. */
export interface Harvest {
  profiler: Profile['profiler'];
  recordings: Record<Role, Recording[]>;
  /** For one operation, launch by launch. Where perf and the kernel's accounts have the same count, the latter comes last. */
  counts: Record<Role, Count[][]>;
  notes: string[];
}

export interface Pass {
  perf: Perf;
  harvest: Harvest;
  /** Calls `sample` for each launch that the benchmark has time for. */
  repeat(sample: () => Promise<void>): Promise<void>;
}
