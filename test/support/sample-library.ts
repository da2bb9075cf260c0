/** A package whose `work` repeats the same loop `rounds` times, so that a planted change is known. Its value stays the same. */
export function library({ rounds = 1 } = {}): Record<string, string> {
  return {
    'package.json': JSON.stringify({ name: 'widgets', version: '1.0.0', type: 'module', main: 'index.js' }),
    'index.js': workModule(rounds),
  };
}

export function workModule(rounds: number): string {
  return `export function work(seed = 1) {
  let hash = seed;
  for (let round = 0; round < ${rounds}; round++) {
    hash = seed;
    for (let i = 0; i < 2000; i++) hash = Math.imul(hash ^ i, 16777619);
  }
  return hash;
}
`;
}

export const WORK = "import { work } from 'widgets';\n\nbench('work', () => work());";
/** For tests that need a job to end, and no timing. Its result holds `QUICK_RESULT`. */
export const QUICK = "throw new Error('the snippet was reached');";
export const QUICK_RESULT = 'Error: the snippet was reached';

/** Keeps a worker of plain processes busy until the file exists, and then goes on with `code`. */
export function waitingFor(file: string, code = QUICK): string {
  return `import { existsSync } from 'node:fs';
while (!existsSync(${JSON.stringify(file)})) await new Promise((resolve) => setTimeout(resolve, 50));
${code}`;
}

export function command(words = '', code = WORK, language = 'js'): string {
  return `@perfbot ${words}\n\n\`\`\`${language}\n${code}\n\`\`\``;
}
