import { readFile } from 'node:fs/promises';
import type { Language } from '../language.js';

const sample = (path: string): Promise<string> => readFile(new URL(`samples/${path}`, import.meta.url), 'utf8');

export const examples: Language['examples'] = {
  id: 'javascript',
  tag: 'js',
  first: "import { parse } from './index.js';\n\nbench('parse', () => parse('1.2.3'));\n",
  noise: `const words = 'the quick brown fox jumps over the lazy dog'.split(' ');
bench('noise', () => words.join('-').toUpperCase().split('O').length);`,
  playground: async () => ({
    files: { 'package.json': await sample('main/package.json'), 'index.js': await sample('main/index.js') },
    change: { 'index.js': await sample('pull/index.js') },
    snippet: await sample('snippet.js'),
  }),
};
