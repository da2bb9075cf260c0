import type { Config } from './config.js';
import { ConfigError } from './parse-config.js';
import type { Suite } from './suite.js';
import { didYouMean } from './values.js';

export interface SuiteChoice {
  /** Each with the parameters that the request sets and that it has. */
  suites: { suite: Suite; params: Record<string, string> }[];
  /** Of the chosen suites that can't run. */
  mistakes: string[];
}

const same = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

export function suiteNames({ suites, brokenSuites }: Config): string[] {
  return [...suites, ...brokenSuites].map(({ name }) => name);
}

/** The named suites, or else the default ones. Throws for an unknown name or parameter, and when none can run. */
export function chooseSuites(config: Config, names: string[], params: Record<string, string>): SuiteChoice {
  const all = suiteNames(config);
  const unknown = names.find((name) => !all.some((known) => same(known, name)));
  if (unknown !== undefined) {
    const known = all.length > 0 ? `The suites are ${all.join(', ')}.` : 'The repository has none.';
    throw new ConfigError(`There is no suite named ${unknown}. ${didYouMean(unknown, all)}${known}`);
  }
  const wanted = new Set((names.length > 0 ? names : (config.default ?? all)).map((name) => name.toLowerCase()));
  const isWanted = ({ name }: { name: string }): boolean => wanted.has(name.toLowerCase());
  const suites = config.suites.filter(isWanted);
  const mistakes = config.brokenSuites.filter(isWanted).map(({ mistake }) => mistake);
  if (suites.length === 0) throw new ConfigError(mistakes[0] ?? `Name a suite. The suites are ${all.join(', ')}.`);

  const declared = [...new Set(suites.flatMap((suite) => Object.keys(suite.params)))];
  const stray = Object.keys(params).find((name) => !declared.some((known) => same(known, name)));
  if (stray !== undefined) {
    const known = declared.length > 0 ? `The parameters are ${declared.join(', ')}.` : 'The suite has none.';
    throw new ConfigError(`There is no parameter named ${stray}. ${didYouMean(stray, declared)}${known}`);
  }
  return { suites: suites.map((suite) => ({ suite, params: paramsOf(suite, params) })), mistakes };
}

function paramsOf(suite: Suite, typed: Record<string, string>): Record<string, string> {
  const names = Object.keys(suite.params);
  return Object.fromEntries(
    Object.entries(typed).flatMap(([word, value]) => {
      const name = names.includes(word) ? word : names.find((known) => same(known, word));
      return name === undefined ? [] : [[name, value]];
    }),
  );
}
