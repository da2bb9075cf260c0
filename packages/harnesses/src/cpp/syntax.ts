import type { Syntax } from '../syntax.js';

export const syntax: Syntax = {
  name: 'C++',
  benchmarkSign: /^(?:static )?void \w+ ?\(benchmark::State ?&/m,
  codeSign: /^#include\b/m,
};
