import type { FileSettings, Listed } from '../../runner/files/settings.js';
import type { Starts } from './vitest/find-starts.js';

export interface FilesToCompile {
  paths: string[];
  /** Those that the benchmarks will get. */
  variables: Record<string, string>;
  /** Leave the repository's Vite out of it. */
  isPlain: boolean;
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
  /** Each side has its own way to start vitest in `startFile`. `need` is why slices won't do, and follows "because". */
  vitest: { startFile: string; need: string | null; isByVite: boolean } | null;
  listed?: Listed;
}
