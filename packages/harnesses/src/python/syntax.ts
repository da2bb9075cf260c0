import type { Syntax } from '../syntax.js';

export const syntax: Syntax = {
  name: 'Python',
  benchmarkSign: /^def \w+\((?:\w+, ?){0,5}benchmark\b/m,
  codeSign: /^def \w+ ?[(<]/m,
};
