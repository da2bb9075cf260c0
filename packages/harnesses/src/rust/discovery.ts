import { posix } from 'node:path';
import { limitedReader, literalGlob, type Reader } from '../common/repository-files.js';
import type { FindSuites } from '../language.js';
import { type BenchTarget, benchTargets, libraryPathOf, MANIFEST, packageNameOf, parseToml } from './manifest.js';
import { enablesLibtest, hasLibtestBenchmarks, hasOwnMain, namesHarness, sourcesOf } from './sources.js';

const MOST_MANIFESTS = 80;
const MOST_SOURCES = 80;
/** Packages in there are the inputs of tests. */
const TEST_DATA = /(^|\/)(tests?|target|templates?)\//;

/** A file that can't be read any more goes by its manifest. */
async function isBenchmark({ path, hasLibtest, isOn }: BenchTarget, manifest: string, read: Reader): Promise<boolean> {
  if (!isOn) return false;
  const code = await read(path);
  if (code === undefined) return hasLibtest || namesHarness(manifest);
  return hasLibtest ? enablesLibtest(code) || /#\[bench\]/.test(code) || hasOwnMain(code) : namesHarness(code);
}

export const discover: FindSuites = async (files) => {
  const paths = new Set(files.paths.filter((path) => path.endsWith('.rs')));
  const withBenches = new Set([...paths].flatMap((path) => /^(.*\/)?(?=benches\/)/.exec(path)?.[0] ?? []));
  const rankOf = (path: string): number =>
    withBenches.has(path.replace(/Cargo\.toml$/, '')) || /bench/.test(path) ? 0 : path.split('/').length;
  const manifests = files.paths
    .filter((path) => MANIFEST.test(path) && (!TEST_DATA.test(path) || /bench[^/]*\/Cargo/.test(path)))
    .sort((a, b) => rankOf(a) - rankOf(b))
    .slice(0, MOST_MANIFESTS);

  const read = limitedReader(files, MOST_SOURCES);
  const [found, libraries, apart]: [string[], string[], string[]] = [[], [], []];
  for (const path of manifests) {
    const text = (await files.read(path)) ?? '';
    const [folder, manifest] = [posix.dirname(path), parseToml(text)];
    if (!manifest || !packageNameOf(manifest)) continue;
    libraries.push(libraryPathOf(folder, manifest));
    for (const target of benchTargets(folder, manifest, paths)) {
      if (!(await isBenchmark(target, text, read))) continue;
      found.push(target.path);
      // A file with `#[bench]` may be a module of the library as well.
      if (!target.hasLibtest || /bench/.test(posix.basename(target.path))) apart.push(target.path);
    }
  }
  // These hold no code under test, though their paths don't show it.
  const shared = apart
    .filter((path) => !libraries.includes(path))
    .map(literalGlob)
    .filter((glob) => sourcesOf([glob]).length === 0);
  for (const path of libraries.filter((one) => paths.has(one))) {
    const code = (await read(path)) ?? '';
    if (enablesLibtest(code) && hasLibtestBenchmarks(code)) found.push(path);
  }
  if (found.length === 0) return [];
  // The configuration is written as text, in which this is a boolean.
  const entry = { rust: [...new Set(found)].sort().map(literalGlob), optional: 'true' };
  return [{ name: 'rust', suite: { ...(shared.length > 0 && { files: shared }), benchmarks: [entry] } }];
};
