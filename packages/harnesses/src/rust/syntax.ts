import type { Syntax } from '../syntax.js';

export const syntax: Syntax = {
  name: 'Rust',
  benchmarkSign: /^#\[(?:divan::)?bench\b|^(?:pub )?fn \w+ ?\(\w+: &mut (?:criterion::)?Criterion\b/m,
  codeSign: /^use \w+::|^(?:pub )?fn \w+ ?[(<]/m,
  snippets: [{ id: 'rust', name: 'Rust', tags: ['rust', 'rs'], extensions: ['.rs'] }],
};
