import { anyOf, type Syntax } from '../syntax.js';

export const syntax: Syntax = {
  name: 'C++',
  benchmarkSign: anyOf(/\( ?(?:::)?benchmark::State ?&/, /^BENCHMARK(?:_[A-Z\d_]{1,30})? ?\(/),
  codeSign: /^#include\b/m,
  // C and C# are a letter or two away.
  snippets: [
    {
      id: 'cpp',
      name: 'C++',
      tags: ['cpp', 'c++', 'cc', 'cxx'],
      lookalikes: /^c.?$|^css$/i,
      extensions: ['.cc', '.cpp', '.cxx'],
    },
  ],
};
