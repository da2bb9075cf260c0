import { folderOf, limitedReader, literalGlob, NOT_FOREIGN } from '../common/repository-files.js';
import type { FindSuites } from '../language.js';

const MAX_READS = 200;
const READ_AT_ONCE = 8;
/** A suite may name a thousand files, and the base may have some more than the head. */
const MAX_TEST_FILES = 900;

const BENCHMARK = /^func\s+Benchmark(?![a-z])\w*\s*\(\s*\w*\s*\*\s*\w+\.B\s*\)/m;
const OTHER_SYSTEM = /_(windows|js|wasm|wasip1|plan9|android|ios|\w+bsd|solaris|aix)(_\w+)?_test\.go$/;
/** Those that are set for a usual build, or by perfbot. */
const USUAL_TAG = /^(linux|darwin|unix|amd64|arm64|cgo|gc|go1\.\d+|\w*(bench|perf)\w*)$/i;

/** A file behind a tag such as `integration` is not run unasked. */
function hasUsualBenchmarks(text: string): boolean {
  const code = text.replace(/^\/\*.*?(\*\/|(?!.))/gms, '');
  const constraint = /^\/\/(?:go:build| \+build) (.*)/m.exec(code)?.[1] ?? '';
  const holds = (terms: string): boolean =>
    terms.match(/(?<![!\w.])[\w.]+/g)?.every((tag) => USUAL_TAG.test(tag)) ?? true;
  return BENCHMARK.test(code) && constraint.split('||').some(holds);
}

const rankOf = (path: string): number => (/bench|perf/i.test(path) ? 0 : 100) + path.split('/').length;

/** Any test file may hold benchmarks, so the suite names them all, and one that does is proof enough. */
export const discover: FindSuites = async (files) => {
  const paths = files.paths.filter((path) => !/(^|\/)_/.test(path));
  const modules = paths.filter((path) => /(^|\/)go\.mod$/.test(path)).map(folderOf);
  const isOlderThanModules = modules.length === 0 && paths.some((path) => /^[^/]+\.go$/.test(path));
  const roots = isOlderThanModules
    ? ['']
    : modules.filter((one) => !modules.some((outer) => outer !== one && one.startsWith(outer)));
  const tests = paths
    .filter((path) => path.endsWith('_test.go') && roots.some((root) => path.startsWith(root)))
    .sort((a, b) => rankOf(a) - rankOf(b));
  const isLarge = tests.length > MAX_TEST_FILES;

  const read = limitedReader(files, MAX_READS);
  const found: string[] = [];
  const candidates = tests.filter((path) => !OTHER_SYSTEM.test(path)).slice(0, MAX_READS);
  for (let next = 0; next < candidates.length && (isLarge || found.length === 0); next += READ_AT_ONCE) {
    const some = candidates.slice(next, next + READ_AT_ONCE);
    const texts = await Promise.all(some.map(read));
    found.push(...some.filter((_, index) => hasUsualBenchmarks(texts[index] ?? '')));
  }
  if (found.length === 0) return [];

  const tested = roots.filter((root) => tests.some((path) => path.startsWith(root)));
  const globs = isLarge
    ? found.sort().map(literalGlob)
    : [...tested.map((root) => `${literalGlob(root)}**/*_test.go`), NOT_FOREIGN, '!**/_*'];
  const unread = `Test files that might hold benchmarks too, but were not read: ${tests.length - candidates.length}.`;
  // The configuration is written as text, in which this is a boolean.
  const suite = { benchmarks: [{ go: globs, optional: 'true' }] };
  return [{ name: 'go', suite, comment: isLarge ? unread : undefined }];
};
