import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { matchesFilters } from '@perfbot/contracts/globs';
import { nameFor, type StepSandbox } from '@perfbot/sandbox';
import { quoted, writeText } from '../../common/shell.js';
import type { BenchmarkFile } from '../../harness.js';
import type { Task } from '../../task.js';
import { isMissingApi } from '../building/compiler-errors.js';
import { type Module, moduleOf, OWN_FOLDER, readManifest } from '../building/manifest.js';
import { type Benchmark, classOf, type Listing, list, warningsOn } from './listing.js';

const RESULTS = `${OWN_FOLDER}/results.json`;
const UNBUILT =
  'No Maven or Gradle project compiles it. Add it to one, or give the suite a `build` that makes its jar.';

/** The build has compiled them, so they are only listed. */
export async function compileFiles(sandbox: StepSandbox, { request }: Task, paths: string[]): Promise<BenchmarkFile[]> {
  const { modules, errors } = await readManifest(sandbox);
  const listings = new Map<Module, Listing | StepError>();
  async function listingOf(path: string): Promise<Listing | StepError> {
    const { message, excerpt = '' } = errors[path] ?? {};
    if (message) return new StepError(message, excerpt, 'error', isMissingApi(excerpt) ? 'missing-api' : undefined);
    const module = moduleOf(path, modules);
    if (!module) return new StepError(UNBUILT);
    const listing = listings.get(module) ?? (await list(sandbox, module).catch(withoutJmh));
    listings.set(module, listing);
    return listing;
  }

  const files: BenchmarkFile[] = [];
  for (const path of paths) {
    const listing = await listingOf(path);
    if (listing instanceof StepError) files.push({ path, program: listing, ownHarness: null });
    else files.push(await fileOf(sandbox, path, listing, request.filters));
  }
  return files;
}

function withoutJmh(error: unknown): StepError {
  if (!(error instanceof StepError)) throw error;
  if (!/ClassNotFoundException: org\.openjdk\.jmh/.test(error.excerpt)) return error;
  return new StepError(
    "Its module doesn't depend on JMH. Add jmh-core, or give the suite a `build` that makes its jar.",
  );
}

/** A class is in the file of its name. Its folders need not follow its package, but tell namesakes apart. */
export function benchmarksIn(path: string, benchmarks: Benchmark[]): Benchmark[] {
  const stem = `/${path.replace(/\.\w+$/, '')}`;
  const namesakes = benchmarks.filter((one) => classOf(one).endsWith(`.${posix.basename(stem)}`));
  const exact = namesakes.filter((one) => stem.endsWith(`/${classOf(one).replaceAll('.', '/')}`));
  const longest = Math.max(0, ...exact.map((one) => one.package.length));
  if (longest > 0) return exact.filter((one) => one.package.length === longest);
  // A Java file that lies below package folders is in that package.
  return /\/src\/[^/]+\/java\/.+\/[^/]+$/.test(stem) && path.endsWith('.java') ? [] : namesakes;
}

async function fileOf(sandbox: StepSandbox, path: string, listing: Listing, filters: string[]): Promise<BenchmarkFile> {
  const all = benchmarksIn(path, listing.benchmarks);
  const usable = new Map(all.filter(({ lacksValues }) => !lacksValues).map((one) => [one.name, one]));
  const program = listing.programFor(all);
  const file = {
    path,
    program,
    listed: { names: [...usable.keys()], skipped: [], faults: [], runtime: listing.runtime, warnings: warningsOn(all) },
    programFor: (name: string) => listing.programFor(all, usable.get(name)?.jvmArguments),
  };
  if (usable.size === 0) return { ...file, ownHarness: null };

  // One command serves both sides, so each has its own script at one path.
  const script = `${OWN_FOLDER}/${nameFor(path)}.sh`;
  const [results, classes] = [`${sandbox.folders.work}/${RESULTS}`, [...new Set(all.map(classOf))].join(',')];
  const command = [...listing.commandFor('WholeLaunch'), results, `${path} > `, classes];
  await writeText(sandbox, script, `exec ${command.map(quoted).join(' ')} "$@"`);
  const needy = [...usable.values()].find((one) => one.unsliced && matchesFilters(`${path} > ${one.name}`, filters));
  return {
    ...file,
    ownHarness: {
      name: 'JMH',
      lister: program,
      run: (names) => ['sh', script, ...names].map(quoted).join(' '),
      output: RESULTS,
      format: 'custom-smaller',
      neededBecause: needy ? `${needy.name} ${needy.unsliced}` : null,
    },
  };
}
