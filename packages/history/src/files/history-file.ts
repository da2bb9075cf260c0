export type Direction = 'smaller' | 'bigger';

export interface SeriesKey {
  benchmark: string;
  metric: string;
  unit: string;
  direction: Direction;
  suite: string;
  machine: string;
}

/** One branch's history, as it is exported and imported. */
export interface HistoryFile {
  /** Oldest first. `at` is in milliseconds. */
  commits: { commit: string; title: string; at: number | null }[];
  /** Each has a value or null for every commit. */
  series: (SeriesKey & { values: (number | null)[] })[];
}

/** What a file says. The person who imports it supplies the rest. */
export interface FileReading {
  commits: HistoryFile['commits'];
  series: (Omit<HistoryFile['series'][number], 'direction' | 'suite' | 'machine'> &
    Partial<Pick<SeriesKey, 'direction' | 'suite' | 'machine'>>)[];
  warnings: string[];
}
