// Tells from a file's text whether it holds benchmarks.
import { withoutLongStrings } from './imports.js';

const FIXTURES = ['benchmark', 'codspeed_benchmark', 'benchmark_weave'];
const FUNCTION = /^[ \t]{0,40}(?:async )?def (\w+)\s*\(((?:[^()]|\([^()]{0,500}\)){0,2000})\)/gm;
const PARAMETER = /(?:^|,)\s*(\w+)\s*(?=[:,]|$)/g;
const IS_FIXTURE = /@[\w.]*fixture\b(?:(?!\bdef )[\s\S])*$/;
const MARK = /^[^#\n]{0,200}\bmark\.(codspeed_)?benchmark\b/m;

export interface Conventions {
  /** The settings name a harness. */
  isDeclared: boolean;
  hasOwnNames: boolean;
  /** A mark makes a whole test a benchmark only for pytest-codspeed. Many repositories have one of their own. */
  takesMarks: boolean;
}

export function conventionsOf(settings: string): Conventions {
  const hasOtherUse = /pytest[-_]benchmark|^[ \t"']{0,40}benchmark *[:("']|markers *= *\[? *["']?benchmark\b/m;
  return {
    isDeclared: /pytest[-_](benchmark|codspeed)|--benchmark-/.test(settings),
    hasOwnNames: /\bpython_functions\b/.test(settings),
    takesMarks: /codspeed/i.test(settings) || !hasOtherUse.test(settings),
  };
}

function functionsOf(source: string): { name: string; parameters: string[]; isFixture: boolean }[] {
  return [...source.matchAll(FUNCTION)].map(({ 1: name = '', 2: list = '', index }) => ({
    name,
    parameters: [...list.matchAll(PARAMETER)].map(([, parameter = '']) => parameter),
    isFixture: IS_FIXTURE.test(source.slice(Math.max(0, index - 300), index)),
  }));
}

/** `conftests` is the text of those above the file, whose fixtures may wrap the harness's. */
export function hasBenchmarks(text: string, conftests: string, conventions: Conventions): boolean {
  const source = withoutLongStrings(text);
  const own = functionsOf(source);
  const fixtures = [...functionsOf(withoutLongStrings(conftests)), ...own].filter(({ isFixture }) => isFixture);
  const reaching = new Set(FIXTURES);
  // The name may be the repository's own word, for a fixture or a parameter.
  const isRedefined = fixtures.some(({ name, parameters }) => name === 'benchmark' && !parameters.includes(name));
  if ((isRedefined && !conventions.isDeclared) || /parametrize\(\s*[[(]?["']benchmark["',]/.test(source))
    reaching.delete('benchmark');
  for (const one of reaching)
    for (const { name, parameters } of fixtures) if (parameters.includes(one)) reaching.add(name);

  const tests = own.filter(({ name, isFixture }) => !isFixture && (conventions.hasOwnNames || name.startsWith('test')));
  const mark = MARK.exec(source);
  return (
    tests.some(({ parameters }) => parameters.some((one) => reaching.has(one))) ||
    Boolean(mark && tests.length > 0 && (conventions.takesMarks || mark[1]))
  );
}
