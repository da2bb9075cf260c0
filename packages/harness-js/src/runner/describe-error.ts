import { readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';

const HARNESS_URL = new URL('.', import.meta.url).href;

/** What was thrown, with the snippet's own line numbers and without the harness's or Node's frames. */
export function describeError(thrown: unknown, snippetFile: string): string {
  // Mapped only now: switching source maps on would slow every benchmark that makes an Error.
  const map = new SourceMap(JSON.parse(readFileSync(`${snippetFile}.map`, 'utf8')));
  const root = `${process.cwd()}/`;
  return inspect(thrown)
    .split('\n')
    .filter((line) => !(/^\s+at /.test(line) && (line.includes(HARNESS_URL) || /\bnode:/.test(line))))
    .join('\n')
    .replaceAll(pathToFileURL(root).href, '')
    .replaceAll(root, '')
    .replace(/\.perfbot-snippet\.[cm]js(?::(\d+)(?::(\d+))?)?/g, (_, line, column = 1) => {
      const entry = map.findEntry(line - 1, column - 1);
      if (!line || !('originalSource' in entry)) return 'the snippet';
      return `${entry.originalSource}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
    });
}
