import type { Syntax } from '../syntax.js';

export const syntax: Syntax = {
  name: 'Python',
  benchmarkSign:
    /^(?:async )?def \w+\((?:[^()\n]{1,200}, ?)?(?:codspeed_)?benchmark\b|^@pytest\.mark\.(?:codspeed_)?benchmark\b/m,
  codeSign: /^def \w+ ?[(<]/m,
  snippets: [{ id: 'python', name: 'Python', tags: ['py', 'python', 'python3'], extensions: ['.py'] }],
};
