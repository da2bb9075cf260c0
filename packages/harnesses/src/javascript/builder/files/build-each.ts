import { describeFailure, type Esbuild } from '../esbuild.js';
import { withoutPlaces } from './place.js';

/** Builds all at once, and halves the list to find those that fail. Gives their errors, by path. */
export async function buildEach(
  esbuild: Esbuild,
  paths: string[],
  build: (some: string[]) => Promise<unknown>,
): Promise<Map<string, string>> {
  try {
    if (paths.length > 0) await build(paths);
    return new Map();
  } catch (error) {
    const [only] = paths;
    if (only && paths.length === 1) return new Map([[only, withoutPlaces(await describeFailure(esbuild, error))]]);
    return new Map([
      ...(await buildEach(esbuild, paths.slice(0, paths.length >> 1), build)),
      ...(await buildEach(esbuild, paths.slice(paths.length >> 1), build)),
    ]);
  }
}
