// Commands that take seconds. hyperfine makes its usual ten runs of each side, with no warm-up.
import { groupOf, hyperfineWith } from '../shell-scripts.mjs';

const SCRIPTS = {
  // About 2 s, with a collector on other threads.
  parse: (units) => `exec node parse.js ${units}\n`,
  // About 5 s, in one process after another.
  compress: (units) => 'gzip -c numbers.txt >/dev/null\n'.repeat(units),
};

const PARSE = `const lines = require('fs').readFileSync('numbers.txt', 'utf8').split('\\n', 25_000);
for (let unit = 0; unit < process.argv[2]; unit++) new Set(lines.map((line) => parseInt(line, 36).toString(7))).size;
`;
const numbers = Array.from({ length: 80_000 }, (_, index) => ((index * 2_654_435_761) % 2 ** 32).toString(36));

export const long = {
  ...groupOf(SCRIPTS, { 'parse.js': PARSE, 'numbers.txt': numbers.join('\n') }),
  peers: { hyperfine: hyperfineWith() },
};
