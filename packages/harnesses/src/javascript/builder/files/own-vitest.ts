// Benchmarks one file with the repository's own vitest. Its command line can't, since it takes a path as a substring.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { distinctName } from '../../runner/files/listing.js';

/** A file in a project. Up to vitest 2.0 it is a pair of the two. */
type Specification = { moduleId?: string; 1?: string };

interface Results {
  files?: { groups: { fullName: string; benchmarks: { name: string }[] }[] }[];
  /** In place of `files`, before vitest 1.6. It is keyed by the innermost group. */
  testResults?: Record<string, unknown>;
}

const [path = '', output = '', installed = '', folder = '', project] = process.argv.slice(2);
const [file, outputFile, vitest] = [resolve(path), resolve(output), resolve(installed)];
const { version } = JSON.parse(readFileSync(join(vitest, 'package.json'), 'utf8'));

class OnlyTheFile {
  shard = (all: Specification[]): Specification[] => all;
  sort = (all: Specification[]): Specification[] => all.filter((one) => (one.moduleId ?? one[1]) === file).slice(0, 1);
}

/** Gives the rows the names that they would have in slices. */
function rename(results: Results): Results {
  const taken = new Set<string>();
  for (const group of (results.files ?? []).flatMap(({ groups }) => groups)) {
    group.fullName = [path, ...group.fullName.split(' > ').slice(1)].join(' > ');
    for (const benchmark of group.benchmarks) {
      const name = distinctName(`${group.fullName} > ${benchmark.name}`, taken);
      taken.add(name);
      benchmark.name = name.slice(`${group.fullName} > `.length);
    }
  }
  if (!results.testResults) return results;
  const groups = Object.entries(results.testResults).map(([name, rows]) => [name ? `${path} > ${name}` : path, rows]);
  return { ...results, testResults: Object.fromEntries(groups) };
}

mkdirSync(dirname(outputFile), { recursive: true });
rmSync(outputFile, { force: true });
process.chdir(folder);
const { startVitest } = await import(pathToFileURL(join(vitest, 'dist/node.js')).href);
const running = await startVitest('benchmark', [file], {
  run: true,
  watch: false,
  allowOnly: true,
  sequence: { sequencer: OnlyTheFile },
  ...(project ? { project: [project] } : {}),
  ...(/^(0|1\.[0-5])\./.test(version) ? { reporter: 'json', outputFile } : { outputJson: outputFile }),
});
await running?.close();
if (existsSync(outputFile))
  writeFileSync(outputFile, JSON.stringify(rename(JSON.parse(readFileSync(outputFile, 'utf8')))));
process.exit();
