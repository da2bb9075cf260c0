// Parses a snippet without looking for what it imports, and writes its syntax errors to descriptor 4.
import { readFileSync, writeSync } from 'node:fs';
import { basename } from 'node:path';
import { describeFailure, loadEsbuild } from './esbuild.js';

const esbuild = await loadEsbuild();
const source = process.argv[2] ?? '';

try {
  await esbuild.transform(readFileSync(source, 'utf8'), {
    sourcefile: basename(source),
    loader: source.endsWith('.ts') ? 'ts' : 'js',
  });
} catch (error) {
  writeSync(4, await describeFailure(esbuild, error));
}
