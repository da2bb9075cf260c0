import { library } from './sample-library.js';

export const CONFIG = '.github/perfbot.yml';
/** What makes a size suite `worse`. */
export const GROWN = { 'index.js': `${library()['index.js']}// ${'padding '.repeat(40)}\n` };

/** A configuration whose suites measure the size of `index.js`, which takes no launch. JSON is YAML too. */
export function sizeSuites(suites: Record<string, object>, settings = {}): string {
  const entries = Object.entries(suites).map(([name, keys]) => [
    name,
    { build: 'true', benchmarks: { name: 'all', size: 'index.js' }, ...keys },
  ]);
  return JSON.stringify({ ...settings, suites: Object.fromEntries(entries) }, null, 1);
}

export function withSuites(suites: Record<string, object>, settings = {}): Record<string, string> {
  return { ...library(), [CONFIG]: sizeSuites(suites, settings) };
}

/** The commits that a queued check run names: the base, if any, and then the head. */
export function commitsIn({ summary }: { summary: string }): string[] {
  return [...summary.matchAll(/\/commit\/(\w+)\)/g)].map(([, commit]) => commit).reverse();
}
