import type { Syntax } from '../syntax.js';

export const syntax: Syntax = {
  name: 'Java',
  benchmarkSign: /(?:^|[{};)] ?)@Benchmark\b/m,
  codeSign: /^package [\w.]+;$|^import (?:static )?(?:java|org)\./m,
  snippets: [{ id: 'java', name: 'Java', tags: ['java'], extensions: ['.java'] }],
};
