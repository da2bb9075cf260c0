// Parses a snippet without looking for what it imports, and writes its syntax errors to descriptor 4.
import { readFileSync, writeSync } from 'node:fs';
import { basename } from 'node:path';
import { formatMessages, type TransformFailure, transform } from 'esbuild-wasm';

const source = process.argv[2] ?? '';

try {
  await transform(readFileSync(source, 'utf8'), {
    sourcefile: basename(source),
    loader: source.endsWith('.ts') ? 'ts' : 'js',
  });
} catch (error) {
  const { errors } = error as Partial<TransformFailure>;
  if (!errors) throw error;
  const plain = errors.map(({ text, location }) => ({ text, location }));
  writeSync(4, (await formatMessages(plain, { kind: 'error' })).join('').trim());
}
