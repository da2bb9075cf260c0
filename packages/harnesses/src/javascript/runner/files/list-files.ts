// Loads several files in turn, only to learn of their benchmarks. It answers once for each.

import type { Benchmarks } from '../registry.js';
import { RUNTIME } from '../runtime.js';
import { answer, question } from '../system/parent.js';
import { nativePath } from '../system/paths.js';
import { loadFile } from './load-file.js';
import { type FileToList, forListing, type Listed } from './settings.js';

const root = process.cwd();

async function list({ compiledFile, settings }: FileToList): Promise<Listed> {
  const benchmarks: Benchmarks = new Map();
  const [warnings, skipped, faults] = [new Set<string>(), new Set<string>(), new Set<string>()];
  process.chdir(root);
  process.exitCode = 0;
  await loadFile(nativePath(compiledFile), forListing(settings) ?? settings, benchmarks, { warnings, skipped, faults });
  return {
    names: [...benchmarks.keys()],
    skipped: [...skipped],
    faults: [...faults],
    runtime: RUNTIME,
    warnings: [...warnings],
  };
}

for (const file of question<FileToList[]>()) answer(await list(file).catch(() => null));
process.exit(0);
