import { LANGUAGES } from '@perfbot/harnesses';
import { describe, expect, test } from 'vitest';
import { parseComment } from './index.js';

const CS = 'public class Bench\n{\n    int _n;\n\n    [Benchmark]\n    public int Next() => _n * 2 * _n;\n}';
const JS = "const items = [1, 2];\n\nbench('sum', () => {\n\treturn items[0] + items[1];\n});";
const LOG = 'TypeError: x is not a function\n    at run (file.js:1:1)\nbench(x);';
const fenced = (tag: string, code: string, fence = '```') => `${fence}${tag}\n${code}\n${fence}`;
const indented = (text: string, indent: string) => text.replace(/^(?=.)/gm, indent);

function snippetOf(body: string) {
  const parsed = parseComment(body);
  if (parsed.kind !== 'command') throw new Error(JSON.stringify(parsed));
  return parsed.command.snippet;
}

test.each([
  ['csharp', ['cs', 'C#', 'CSharp', ' cs', 'cs title="Bench.cs"', 'csharp:Bench.cs', '{.cs}']],
  ['javascript', ['js', 'JavaScript', 'mjs', 'cjs', 'jsx', 'node', 'js{1,3}']],
  ['typescript', ['ts', 'typescript', 'mts', 'tsx']],
])('a tag says that any code is %s', (language, tags) => {
  for (const tag of tags) expect(snippetOf(`@perfbot\n${fenced(tag, 'x')}`)).toEqual({ language, code: 'x' });
});

describe('the snippet is found', () => {
  const block = fenced('cs', CS);
  test.each([
    ['with tildes', `@perfbot\n${fenced('cs', CS, '~~~~')}`],
    ['with CRLF', `@perfbot\n${block}\n`.replaceAll('\n', '\r\n')],
    ['in a fence that is never closed', `@perfbot\n\`\`\`cs\n${CS}\n`],
    ['in a fence that closes on the last line of code', `@perfbot\n\`\`\`cs\n${CS}\`\`\`\nThanks`],
    ["in a fence that opens on the command's line", `@perfbot --filter * ${block}`],
    ['in a fence stuck to the last argument', `@perfbot -arm${fenced('', CS)}`],
    ['in a fence that opens after prose', `@perfbot\nHere: ${block}`],
    ['when it starts on the line of the fence', `@perfbot\n\`\`\`${CS}\n\`\`\``],
    ['in details without blank lines', `@perfbot\n<details>\n<summary>Code</summary>\n${block}\n</details>`],
    ["in details that open on the command's line", `@perfbot -arm <details><summary>Code</summary>${block}</details>`],
    ['in a list item', `1. @perfbot\n${indented(block, '   ')}\n2. Wait`],
    ['in an indented block', `@perfbot\n\n${indented(CS, '    ')}\n\nThanks`],
    ['in a pre element', `@perfbot\n<pre><code>${CS.replace('>', '&gt;')}</code></pre>`],
    ['after a block above the mention', `${fenced('js', JS)}\n@perfbot\n${block}`],
    ['after a log', `@perfbot\n${fenced('', LOG)}\n${block}`],
    ['after diffs', `@perfbot\n${fenced('diff', JS)}\n${fenced('', `@@ -1 +1 @@\n ${JS}`)}\n${block}`],
    ['after a quoted block', `@perfbot\n${indented(fenced('js', JS), '> ')}\n\n${block}`],
    ['after a hidden block', `@perfbot\n<!--\n${fenced('js', JS)}\n-->\n${block}`],
    ['after an empty block', `@perfbot\n${fenced('js', '')}\n${block}`],
    ['after code in the prose', `@perfbot\nconst x = 1;\n${block}`],
    ['before another', `@perfbot\n${fenced('', CS)}\n${fenced('js', JS)}`],
    ['with no fence', `@perfbot\n${CS}`],
    [
      'with no fence, between prose',
      `@perfbot\nusing the same code, let me try:\n\n${CS}\nIt's slow (I think);\n(or not)`,
    ],
    ['with no fence, in details', `@perfbot\n<details>\n${CS}\n</details>`],
    ['with no fence, after a log', `@perfbot\n${fenced('text', LOG)}\n${CS}`],
    ['with no fence, after a line of code in the prose', `@perfbot\nconst x = 1;\nwas slow, so:\n${CS}`],
  ])('%s', (_, body) => expect(snippetOf(body)).toEqual({ language: 'csharp', code: CS }));
});

test('a longer fence may hold a shorter one', () => {
  const code = 'const text = `\n```\n`;';
  expect(snippetOf(`@perfbot\n${fenced('js', code, '````')}`)?.code).toBe(code);
});

describe('untagged code is recognised, and kept as typed with or without a fence', () => {
  test.each([
    ['csharp', CS],
    [
      'csharp',
      '// Hashing\nusing System;\n\n#nullable enable\n[MemoryDiagnoser]\npublic sealed class B<T>\n    where T : new()\n{\n}',
    ],
    ['csharp', "BenchmarkRunner.Run<B>(args);\n\nclass B { [Benchmark] public char C() => '{'; }"],
    ['csharp', '[Benchmark]\npublic string Path() =>\n    @"C:\\" + "bench(";'],
    [
      'csharp',
      'class B\n{\n    const string S = """\n\nimport x from "y"\n\n""";\n    [Benchmark(Baseline = true)] public void M() {}\n}',
    ],
    ['javascript', JS],
    ['javascript', "bench('one', () => 1)"],
    [
      'javascript',
      "import * as Lib from 'lib'\nimport {\n  a as B,\n} from './a.js'\nbench('a: string', () => ({ x: a ? b : C }))",
    ],
    [
      'javascript',
      "const { parse } = require('lib')\nconst text = `\n\n# not a heading\n> nor a quote\n`\nbench('p', () => parse(text))",
    ],
    [
      'javascript',
      'const open = /[(]/;\nconst n = [1]\n  .map(String)\n\n/* Prose in\n\na comment */\nfor (const k of n) bench(k, () => open);',
    ],
    ['javascript', "class Point {\n  static origin = 0;\n}\nbench('new', () => new Point());"],
    ['typescript', "const n: number = 1;\nbench('n', () => n);"],
    ['typescript', "interface P { x: number }\nbench('p', () => 1);"],
    ['typescript', "import type { P } from 'lib';\nbench('p', () => 1);"],
    ['typescript', "function f(p: Point) {}\nbench('f', f);"],
    ['typescript', "bench('map', () => new Map<string, number>());"],
    ['typescript', "bench('cast', () => [1] as const);"],
    ['typescript', "bench('typed', (): number => 1);"],
  ])('%s: %j', (language, code) => {
    expect(snippetOf(`@perfbot\n${fenced('', code)}`)).toEqual({ language, code });
    expect(snippetOf(`@perfbot\nTry this:\n${code}\n\nThanks, that's all.`)).toEqual({ language, code });
  });
});

test.each([
  'let me know if using System is faster; import from main too.',
  "bench('x') is the slow one, and [Benchmark] is missing.",
  'public API is unchanged\n\nconst is faster here',
  fenced('lua', 'print(bench(1))'),
  fenced('fsharp', 'let x = 1'),
  fenced('css', 'a { color: red }'),
  fenced('text', LOG),
  fenced('text', "/work/a.js:3\nbench('sum', () => x);\n^"),
  fenced('text', "bench('sum') took 12 ns"),
  fenced('suggestion', JS),
  fenced('diff', JS),
  fenced('', LOG),
  fenced('', '| Method | Mean |\n|---|---|\n| Bench | 1 ns |'),
  fenced('', '{ "const": 1 }'),
  fenced('', 'fn main() {\n    let x = 1;\n}'),
  indented(JS, '> '),
])('there is no snippet in %j', (text) => expect(snippetOf(`@perfbot\n${text}`)).toBeNull());

test.each([
  ['javscript', JS, 'javascript'],
  ['Javasript', 'x', 'javascript'],
  ['typscript', JS, 'typescript'],
  ['cshrap', CS, 'csharp'],
  ['js', CS, 'csharp'],
  ['cs', JS, 'javascript'],
])('a slip in the tag %s is seen through', (tag, code, language) => {
  expect(snippetOf(`@perfbot\n${fenced(tag, code)}`)).toEqual({ language, code });
});

describe('a benchmark that would be passed over is refused', () => {
  test.each([
    ['kotlin', CS, 'tagged `kotlin` holds a C# benchmark. To run it, tag it `csharp`.'],
    ['c', CS, 'tagged `c` holds a C# benchmark'],
    ['json', JS, 'tagged `json` holds a JavaScript benchmark'],
    ['jss', JS, 'tagged `jss` holds a JavaScript benchmark'],
    ['text', JS, 'tagged `text` holds a JavaScript benchmark'],
    ['text', 'fn parse(c: &mut Criterion) {\n}', 'a Rust benchmark'],
    ['ruby', 'Benchmark.ips do |x|\nend', 'a Ruby benchmark'],
    ['c', 'static void BM_Hash(benchmark::State& state) {}', 'a C++ benchmark'],
  ])('under %j, unless something else is asked for', (tag, code, error) => {
    const block = fenced(tag, code);
    expect(parseComment(`@perfbot\n${block}`)).toEqual({ kind: 'refusal', error: expect.stringContaining(error) });
    for (const words of ['-suite', '-suite size', 'cancel'])
      expect(snippetOf(`@perfbot ${words}\n${block}`)).toBeNull();
    expect(snippetOf(`@perfbot\n${block}\n${fenced('js', JS)}`)).toEqual({ language: 'javascript', code: JS });
  });

  test('also beside code that has no benchmark', () => {
    const body = `@perfbot\n${fenced('js', 'const a = 1;')}\n${fenced('kotlin', JS)}`;
    expect(parseComment(body)).toMatchObject({ error: expect.stringContaining('tagged `kotlin`') });
  });
});

test('a block on one line is a snippet', () => {
  const code = "bench('one', () => 1);";
  expect(snippetOf(`@perfbot -arm \`\`\`ts ${code}\`\`\``)).toEqual({ language: 'typescript', code });
  expect(snippetOf(`@perfbot\n\`${code}\``)).toEqual({ language: 'javascript', code });
  expect(snippetOf(`@perfbot\n\`\`\`${code}\`\`\``)).toEqual({ language: 'javascript', code });
});

test('an action that measures nothing has no snippet', () => {
  expect(snippetOf(`@perfbot cancel\n${fenced('js', JS)}`)).toBeNull();
});

test.each(LANGUAGES.filter(({ snippets }) => snippets))(
  "knows $name's example, tagged or not",
  ({ snippets, harness }) => {
    const languageUnder = (tag) =>
      parseComment(`@perfbot\n\`\`\`${tag}\n${harness.runner.example}\n\`\`\``).command.snippet.language;
    expect(languageUnder('')).toBe(snippets[0].id);
    for (const { id, tags } of snippets) expect(tags.map(languageUnder)).toEqual(tags.map(() => id));
  },
);

test('does not take a static C++ benchmark for C#', () => {
  expect(snippetOf('@perfbot\n```\nstatic void BM_Copy(benchmark::State& state) {\n}\n```')).toMatchObject({
    language: 'cpp',
  });
});

test.each(['java', ''])('a JMH benchmark under %j is a snippet', (tag) => {
  const code = 'public class B {\n    @Benchmark\n    public void run() {}\n}';
  expect(snippetOf(`@perfbot\n${fenced(tag, code)}`)).toEqual({ language: 'java', code });
});

test.each(['python', 'go', 'rust', 'cpp', 'java'])(
  'a block of %s with no benchmark gives way to the one after it',
  (tag) => {
    expect(snippetOf(`@perfbot\n${fenced(tag, 'total = 1')}\n${fenced('js', JS)}`)).toEqual({
      language: 'javascript',
      code: JS,
    });
  },
);
