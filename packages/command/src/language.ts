import type { Language } from './command.js';
import { withoutLiterals } from './literals.js';
import { nearest } from './nearest.js';

const TAGS: Record<Language, string[]> = {
  csharp: ['cs', 'csharp', 'c#', 'c-sharp', 'csx', 'dotnet'],
  javascript: ['js', 'javascript', 'mjs', 'cjs', 'jsx', 'node', 'nodejs', 'es6', 'ecmascript'],
  typescript: ['ts', 'typescript', 'mts', 'cts', 'tsx'],
};
const LANGUAGES: readonly Language[] = ['csharp', 'javascript', 'typescript'];
export const LANGUAGE_NAMES: Record<Language, string> = {
  csharp: 'C#',
  javascript: 'JavaScript',
  typescript: 'TypeScript',
};

/** The signs below look at the start of a statement, so the rest of a long line only costs time. */
const LONGEST_LINE = 300;

const anyOf = (...signs: RegExp[]): RegExp => new RegExp(signs.map(({ source }) => source).join('|'), 'm');

const LOG_OR_DIFF = anyOf(
  /^(?:diff --git |@@ -\d|\$ [a-z])/,
  /^at [\w$.<>]{1,200} ?\(/,
  /^(?:Unhandled exception|Uncaught |[\w.]{0,60}(?:Error|Exception): [A-Za-z]+ [a-z"])/,
  /\berror (?:CS|TS)\d{4}:/,
);
const OTHER_LANGUAGE = anyOf(
  /^(?:package [\w.]+;?$|import (?:static )?(?:java|org)\.|@Benchmark\b|#include\b|use \w+::)/,
  /^(?:pub )?(?:fn|func|def) \w+ ?[(<]/,
);
const CSHARP_BENCHMARK =
  /(?:^|[{};\]] ?)\[(?:[\w.]{1,60}, ?){0,5}(?:[\w.]{1,60}\.)?Benchmark ?[\](,]|\bBenchmark(?:Runner|Switcher)\.[A-Z]/m;
const SCRIPT_BENCHMARK = /(?:^|[{};,)>] ?|await )bench(?:\.\w+)?(?:<[^<>\n]{1,60}>)? ?\(/m;
const OTHER_BENCHMARKS = Object.entries({
  Go: /^func Benchmark\w* ?\(\w+ \*testing\.B\)/m,
  Rust: /^#\[(?:divan::)?bench\b|^(?:pub )?fn \w+ ?\(\w+: &mut (?:criterion::)?Criterion\b/m,
  Python: /^def \w+\((?:\w+, ?){0,5}benchmark\b/m,
  Java: /^@Benchmark\b/m,
  'C++': /^(?:static )?void \w+ ?\(benchmark::State ?&/m,
});
const CSHARP = anyOf(
  /^(?:global )?using (?:static )?[A-Z][\w.]*(?: = [^;\n]+)?;/,
  /^namespace [A-Z][\w.]*;/,
  /^(?:public|internal|private|static|sealed) (?:[a-z]+ ){0,3}(?:class|struct|record) [A-Z]/,
  /^(?:(?:public|internal|private|static) ){1,2}(?:readonly |async )?(?:void|int|long|bool|string|double|byte|Task)\S{0,30} \w+/,
  /^(?:foreach ?\(|for ?\(int |Console\.Write)/,
);
const SCRIPT = anyOf(
  /^import (?:[^\n]{1,200} from )?""|^\} from ""/,
  /^export (?:default|const|let|function|async|class|interface|type|\{)/,
  /^(?:const|let) (?:[\w$]+ ?[=:]|[[{])/,
  /^(?:async )?function[ *]+[\w$]+ ?[(<]/,
  /\brequire\(""\)|^console\.log\(|^module\.exports\b/,
);
const TYPES = anyOf(
  /^(?:export )?(?:declare |abstract class |interface [\w$]+|(?:const )?enum [\w$]+|type [\w$]+(?:<[^\n]{1,80}>)? ?=)/,
  /^import (?:type [\w{*]|\{[^\n]{0,200}\btype \w)/,
  /\b(?:const|let|var) [\w$]+ ?: ?\S/,
  /[\w$)]\?? ?: ?(?:string|number|boolean|bigint|unknown|any|never|void)(?:\[\])* ?(?:[,;)=|{>]|$)/,
  /\((?:[\w$]+, ?){0,5}(?:\.\.\.)?[\w$]+\?? ?: ?[A-Z][\w.]*(?:\[\]|<| ?[,)=|])/,
  /\): ?[A-Z]\w*(?:<[^\n]{1,60}>|\[\])? ?(?:\{|=>)/,
  /^(?!import|export|[\w$]+ as [\w$]+,?$)[^\n]{0,200}[\w$)\]}"] (?:as|satisfies) (?:const\b|any\b|unknown\b|string\b|number\b|[A-Z])/,
  /[\w$]<(?:string|number|boolean|[A-Z]\w*)(?:\[\])?(?:, ?[\w[\]]+){0,3}>\(/,
  /^(?:private|protected|public|readonly) [\w$]/,
  /[\w$)\]]![.;),[]/,
);

/** The language that a fence's tag names, such as `cs`, `C#`, `{.js}` or `ts:bench.ts`. */
export function languageOfTag(tag: string): Language | undefined {
  const name = /^(?:\{?\.?|language-)([a-z][a-z\d#-]*)(?:$|[,:{}])/.exec(tag.toLowerCase())?.[1] ?? '';
  return LANGUAGES.find((language) => TAGS[language].includes(name));
}

/** The language that a tag such as `javscript` is a slip for. */
export function languageOfMistypedTag(tag: string): Language | undefined {
  // F# is one letter from C#.
  const meant = /^f/i.test(tag) ? undefined : nearest(tag, LANGUAGES);
  return LANGUAGES.find((language) => language === meant);
}

/** The language of untagged code. A log, a diff, prose or another language has none. */
export function detectLanguage(code: string): Language | undefined {
  const syntax = syntaxOf(code);
  if (LOG_OR_DIFF.test(syntax) || OTHER_LANGUAGE.test(syntax)) return undefined;
  if (CSHARP_BENCHMARK.test(syntax) || CSHARP.test(syntax)) return 'csharp';
  if (!SCRIPT_BENCHMARK.test(syntax) && !SCRIPT.test(syntax)) return undefined;
  return TYPES.test(syntax) ? 'typescript' : 'javascript';
}

export function definesBenchmark(code: string): boolean {
  const syntax = syntaxOf(code);
  return CSHARP_BENCHMARK.test(syntax) || SCRIPT_BENCHMARK.test(syntax);
}

/** The name of the language, for a benchmark that can't be a snippet. */
export function otherBenchmarkLanguage(code: string): string | undefined {
  const syntax = syntaxOf(code);
  return LOG_OR_DIFF.test(syntax) ? undefined : OTHER_BENCHMARKS.find(([, sign]) => sign.test(syntax))?.[0];
}

function syntaxOf(code: string): string {
  return withoutLiterals(code)
    .replace(/(?:[^\S\n]|\p{Cf})+/gu, ' ')
    .split('\n')
    .map((line) => line.trim().slice(0, LONGEST_LINE))
    .filter(Boolean)
    .join('\n');
}
