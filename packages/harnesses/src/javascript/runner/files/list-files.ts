// Loads several files in turn, only to learn of their benchmarks. It answers a line for each on descriptor 3.
import { readFileSync, writeFileSync } from 'node:fs';
import type { Benchmarks } from '../registry.js';
import { RUNTIME } from '../runtime.js';
import { loadFile } from './load-file.js';
import { type FileToList, forListing, type Listed } from './settings.js';

const root = process.cwd();

async function list({ compiledFile, settings }: FileToList): Promise<Listed> {
  const benchmarks: Benchmarks = new Map();
  const [warnings, skipped, faults] = [new Set<string>(), new Set<string>(), new Set<string>()];
  process.chdir(root);
  process.exitCode = 0;
  await loadFile(compiledFile, forListing(settings) ?? settings, benchmarks, { warnings, skipped, faults });
  return {
    names: [...benchmarks.keys()],
    skipped: [...skipped],
    faults: [...faults],
    runtime: RUNTIME,
    warnings: [...warnings],
  };
}

for (const file of JSON.parse(readFileSync(0, 'utf8')))
  writeFileSync(3, `${JSON.stringify(await list(file).catch(() => null))}\n`);
process.exit(0);
