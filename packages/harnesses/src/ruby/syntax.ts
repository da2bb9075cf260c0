import type { Syntax } from '../syntax.js';

export const syntax: Syntax = { name: 'Ruby', benchmarkSign: /^Benchmark\.(?:ips|bm|bmbm)\b/m };
