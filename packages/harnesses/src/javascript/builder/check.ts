// Parses a snippet without looking for what it imports, and answers with its syntax errors.

import { readFileSync } from 'node:fs';
import { sendText } from '../runner/system/channel.js';
import { basename } from '../runner/system/paths.js';
import { describeFailure, loadEsbuild } from './esbuild.js';

const esbuild = await loadEsbuild();
const source = process.argv[2] ?? '';

try {
  await esbuild.transform(readFileSync(source, 'utf8'), {
    sourcefile: basename(source),
    loader: source.endsWith('.ts') ? 'ts' : 'js',
  });
} catch (error) {
  sendText(await describeFailure(esbuild, error));
}
