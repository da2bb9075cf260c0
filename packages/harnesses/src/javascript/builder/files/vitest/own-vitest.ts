// Benchmarks one file with the repository's own vitest, or lists it. The command line can't, since it takes a path as a
// substring. The rows have the names that they would have in slices.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { distinctName } from '../../../runner/files/listing.js';
import { receive, send } from '../../../runner/system/channel.js';
import { dirname, relativeTo, resolve } from '../../../runner/system/paths.js';
import { writeProvider, writeSetUpFile } from './choose-benchmarks.js';
import type { Start } from './find-starts.js';
import { chooseFor, majorOf, openVitest } from './open-vitest.js';
import type { Specification, Task, Vitest } from './vitest-types.js';

export interface OwnRun {
  path: string;
  /** It holds a `Start`. */
  startFile: string;
  /** Without it nothing is measured, and the names go to the driver as a runner's do. */
  output?: string;
  /** Of the benchmarks to run, as any side has listed them. */
  names?: string[];
  /** Run any others too. */
  isAll?: boolean;
}

interface Row {
  name: string;
  median?: number;
  mean?: number;
}

const { path, startFile, output, names = [], isAll = !output }: OwnRun = JSON.parse(process.argv[2] ?? '');
const chosen = isAll ? undefined : names;
const start: Start = JSON.parse(readFileSync(startFile, 'utf8'));
const [root, file] = [process.cwd(), resolve(path)];
if (output) rmSync(output, { force: true });
const hasTests = majorOf(start.installed ?? '') >= 5;
/** Benchmarks of one name run together or not at all, so that they keep their numbers. */
const wanted = output ? (chosen?.flatMap((name) => [name, name.replace(/ \[\d+\]$/, '')]) ?? null) : [];
const provider = hasTests && writeProvider(path, start, wanted);
const setUpFile = !hasTests && wanted && writeSetUpFile(path, wanted);

/** Matches the tests that may hold these benchmarks. */
function testPattern(): string {
  const patterns = names.map((name) => {
    const titles = name.split(' > ').map((title) => title.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    return titles.reduceRight((rest, title) => `${title}(?: > ${rest})?`);
  });
  return `^(?:${patterns.join('|')})$`;
}

/** The tests and groups that threw, and why. */
const broken = new Map<string, string>();

function rowsOf({ name, mode, tasks, meta, result, benchmarks }: Task, parents: string[]): Row[] {
  const titles = [...parents, name].filter(Boolean);
  const own = titles.join(' > ');
  const stacks = result?.errors?.map(({ stack }) => stack).join('\n');
  if (result?.state === 'fail' && stacks) broken.set(own, relativeTo(root, stacks));
  if (mode === 'skip' || mode === 'todo') return [];
  if (tasks) return tasks.flatMap((task) => rowsOf(task, titles));
  if (meta?.benchmark) return [{ name: own, median: result?.benchmark?.median, mean: result?.benchmark?.mean }];
  const rows = (benchmarks ?? [])
    .flatMap((group) => group.tasks.filter(({ fromStore }) => !fromStore))
    .map(({ name: title, latency }) => ({ name: `${own} > ${title}`, median: latency.p50, mean: latency.mean }));
  const isUnknown = rows.length === 0 && !names.some((one) => one.startsWith(`${own} > `));
  return result?.state === 'fail' && isUnknown ? [{ name: own }] : rows;
}

class OnlyTheFile {
  shard = (all: Specification[]): Specification[] => all;
  sort = (all: Specification[]): Specification[] => all.filter((one) => one === chooseFor(file, all, vitest));
}

const vitest: Vitest = await openVitest(start, {
  sequence: { sequencer: OnlyTheFile },
  // vitest 5's own reporter fails on Node 20, where all the rest works.
  ...(hasTests && { reporters: [{}], disableConsoleIntercept: true }),
  ...(hasTests && chosen && { testNamePattern: testPattern() }),
});
for (const { config } of vitest.projects) {
  if (provider) Object.assign(config.benchmark ?? {}, { provider });
  if (setUpFile) config.setupFiles.push(setUpFile);
}
await vitest.start([file]);
const [ran] = vitest.state.getFiles();
await vitest.close();

const taken = new Set<string>();
const rows: Row[] = (ran?.tasks ?? [])
  .flatMap((task) => rowsOf(task, []))
  .map((row) => {
    const name = distinctName(row.name, taken);
    taken.add(name);
    return { ...row, name };
  })
  .filter(({ name }) => chosen?.includes(name) ?? true);
// A row with no time has failed. A test that fails after all its benchmarks has only disliked their results.
for (const name of names)
  if (!taken.has(name) && [...broken.keys()].some((own) => name.startsWith(`${own} > `))) rows.push({ name });

const fault = relativeTo(root, ran?.result?.errors?.[0]?.stack ?? '');
if (output) {
  console.error([...broken.values(), fault].join('\n'));
  const groups = rows.length > 0 ? [{ fullName: path, benchmarks: rows }] : [];
  mkdirSync(dirname(resolve(root, output)), { recursive: true });
  writeFileSync(resolve(root, output), JSON.stringify({ files: [{ filepath: path, groups }] }));
  process.exit(rows.length > 0 ? 0 : 1);
}
if (rows.length === 0 && (!ran || ran.result?.state === 'fail')) {
  send({
    type: 'failed',
    message: ran ? 'The file threw an exception.' : 'vitest does not run the file.',
    excerpt: fault,
  });
  process.exit(1);
}
send({ type: 'loaded', benchmarks: rows.map(({ name }) => ({ name })), faults: [...broken.values()], runtime: [] });
if (receive()) send({ type: 'finished', warnings: [] });
process.exit(0);
