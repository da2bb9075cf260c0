/** A package whose `work` repeats the same loop `rounds` times, so that a planted change is known. */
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
    for (let i = 0; i < 2000; i++) hash = Math.imul(hash ^ i, 16777619);
  }
  return hash;
}
`;
}

export const WORK = "import { work } from 'widgets';\n\nbench('work', () => work());";
/** Keeps a worker busy until it is stopped. */
export const NEVER_ENDS = "bench('wait', () => new Promise((resolve) => setTimeout(resolve, 3_600_000)));";

export function command(words = '', code = WORK, language = 'js'): string {
  return `@perfbot ${words}\n\n\`\`\`${language}\n${code}\n\`\`\``;
}
