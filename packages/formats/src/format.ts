import type { Log } from './log.js';
import type { Direction, Naming, Row } from './reading.js';

/** A number as the file has it. Text is read later, because its commas depend on the rest of the file. */
export type Amount = number | string | null | undefined;

export interface Measure extends Pick<Row, 'isMean' | 'grain'> {
  metric: string;
  amount: Amount;
  mean?: Amount;
  /** What to multiply the amount by, to have it in this unit. */
  factor?: number;
  /** The harness itself writes 1,234 for a thousand and more. */
  groupsThousands?: boolean;
  unit: string;
  /** Of the amount in this unit, before any conversion. */
  direction: Direction;
}

/** The first measure is the main one: a benchmark without it has failed. */
export type Outcome = { measures: Measure[] } | { failure: string } | { skip: string };

/** One run of one benchmark. */
export type Entry = Outcome &
  Naming & {
    /** Entries that share this are repeats of one benchmark. An entry without it stands alone. */
    identity?: string;
    line?: number;
  };

export type Warn = (warning: string) => void;

export interface ReadContext {
  /** How many the harness could use. */
  cores?: number;
}

export interface JsonReader {
  /** A bare `NaN` or infinity comes as its text. For other formats it is null. */
  tellsNanFromNull?: boolean;
  /** No key is its own, so other JSON may look the same. */
  hasCommonShape?: boolean;
  recognises(document: unknown): boolean;
  /** Gets every document that it recognised: a file may hold several, one after another. */
  read(documents: unknown[], warn: Warn, context: ReadContext): Entry[];
}

export interface LogReader {
  recognises(log: Log): boolean;
  read(log: Log, warn: Warn, context: ReadContext): Entry[];
}

export interface Format {
  name: string;
  /** Some of what it needs is on standard error. For other formats that stream could break into a line. */
  usesBothStreams?: boolean;
  /** Its `memory` is a whole process's peak. */
  timesProcesses?: boolean;
  /** Its names may hold groups, as in `file > group > benchmark`. */
  hasGroups?: boolean;
  json?: JsonReader;
  log?: LogReader;
}
