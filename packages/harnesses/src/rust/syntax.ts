import type { Syntax } from '../syntax.js';

export const syntax: Syntax = {
  name: 'Rust',
  benchmarkSign:
    /^#\[(?:divan::)?bench\b|^(?:pub )?fn \w+ ?\(\w+: &mut (?:criterion::)?Criterion\b|^c\.bench_function\(/m,
  codeSign: /^use \w+::|^(?:pub )?fn \w+ ?[(<]/m,
  needsBenchmarkSign: true,
  snippets: [{ id: 'rust', name: 'Rust', tags: ['rust', 'rs'], extensions: ['.rs'] }],
};
