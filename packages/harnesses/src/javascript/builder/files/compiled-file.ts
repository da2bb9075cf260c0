import type { FileSettings, Listed } from '../../runner/files/settings.js';
import type { Start, Starts } from './vitest/find-starts.js';

export interface FilesToCompile {
  paths: string[];
  /** Those that the benchmarks will get. */
  variables: Record<string, string>;
}

export interface SourceFile {
  path: string;
  source: string;
  /** Of vitest. */
  starts: Starts;
}

export interface CompiledFile {
  settings: FileSettings;
  /** For Node. */
  flags: string[];
  program: { file: string } | { errors: string };
  /** `need` is why slices won't do, and follows "because". */
  vitest: { start: Start; need: string | null; isByVite: boolean } | null;
  listed?: Listed;
}
