import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { runInNewContext } from 'node:vm';
import { dirname, relative, relativeTo, resolve } from './system/paths.js';

const HARNESS_URL = new URL('.', import.meta.url).href;

/** What was thrown, with the source's own paths and line numbers and without the harness's or Node's frames. */
export function describeError(thrown: unknown, compiledFile: string, root: string): string {
  // Mapped only now: switching source maps on would slow every benchmark that makes an Error.
  const map = new SourceMap(JSON.parse(readFileSync(`${compiledFile}.map`, 'utf8')));
  if (thrown instanceof SyntaxError) addSourceLine(thrown);
  const text = inspect(thrown)
    .split('\n')
    .filter((line) => !(/^\s+at /.test(line) && (line.includes(HARNESS_URL) || /\bnode:/.test(line))))
    .join('\n')
    .replaceAll(pathToFileURL(compiledFile).href, compiledFile)
    .replaceAll(compiledFile, '\0');
  return relativeTo(root, text).replace(/\0(?::(\d+)(?::(\d+))?)?/g, (_, line, column = 1) => {
    const entry = map.findEntry(line - 1, column - 1);
    if (!line || !('originalSource' in entry))
      return compiledFile.includes('.perfbot-snippet.') ? 'the snippet' : 'the file';
    const source = relative(root, resolve(dirname(compiledFile), decodeURIComponent(entry.originalSource)));
    return `${source}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  });
}

/** Node knows where an ES module's syntax error is, and puts that in the stack only of an error that leaves a script. */
function addSourceLine(error: SyntaxError): void {
  const { stack } = error;
  try {
    runInNewContext('throw error', { error });
  } catch {
    // For any other error, it has named the line above.
    if (!error.stack?.startsWith('file:')) error.stack = stack;
  }
}
