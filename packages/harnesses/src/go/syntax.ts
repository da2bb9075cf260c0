import type { Syntax } from '../syntax.js';

export const syntax: Syntax = {
  name: 'Go',
  benchmarkSign: /^func Benchmark\w* ?\(\w+ \*testing\.B\)/m,
  codeSign: /^package [\w.]+$|^func \w+ ?[(<]/m,
  snippets: [{ id: 'go', name: 'Go', tags: ['go', 'golang'], extensions: ['.go'] }],
};
