// Makes a file of a snippet. What it leaves out is put on lines that it has, so its line numbers stay true.

const JMH_NAMES = `AuxCounters Benchmark BenchmarkMode CompilerControl Fork Group GroupThreads Level Measurement Mode
  OperationsPerInvocation OutputTimeUnit Param Scope Setup State TearDown Threads Timeout Warmup`.split(/\s+/);
const PACKAGES = [
  'org.openjdk.jmh.infra',
  'java.util',
  'java.util.concurrent',
  'java.util.function',
  'java.util.stream',
];
const NOT_CODE = /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const HEADER = /^(?:\s*(?:package|import)\s[^;]*;)*/;

export interface SnippetSource {
  /** Of its file. */
  name: string;
  text: string;
}

/** Without what lies within braces. */
function topLevelOf(code: string): string {
  let depth = 0;
  return code.replace(/[{}]|[^{}]+/g, (part) => {
    if (part === '{') depth++;
    if (part === '}') depth--;
    return depth === 0 ? part : ' ';
  });
}

/** `classes` are the repository's, by their full names. */
export function snippetSource(snippet: string, classes: string[]): SnippetSource {
  const code = snippet.replace(NOT_CODE, (text) => text.replace(/./g, ' '));
  const header = HEADER.exec(code)?.[0] ?? '';
  const packageEnd = /^\s*package\s[^;]*;/.exec(header)?.[0].length ?? 0;
  const topLevel = topLevelOf(code.slice(header.length));
  const isBare = /@(?:[\w.]+\.)?Benchmark\b/.test(topLevel);

  const words = new Set(code.match(/\w+/g));
  const taken = new Set(
    code.match(/(?<=\b(?:class|interface|enum|record)\s{1,9}|\bimport\s[\w.\s]{1,200}\.)\w+\b(?!\.)/g),
  );
  const isWanted = (name: string): boolean => words.has(name) && !taken.has(name);
  const ofRepository = classes.flatMap((one) => {
    const [, own, name = ''] = /^(.+)\.(\w+)$/.exec(one) ?? [];
    return own && isWanted(name) && !JMH_NAMES.includes(name) ? own : [];
  });
  const imports = [
    ...JMH_NAMES.filter(isWanted).map((name) => `org.openjdk.jmh.annotations.${name}`),
    ...[...new Set([...PACKAGES, ...ofRepository])].map((name) => `${name}.*`),
  ];

  const state = '@org.openjdk.jmh.annotations.State(org.openjdk.jmh.annotations.Scope.Thread)';
  const text = [
    // JMH takes no class without a package.
    snippet.slice(0, packageEnd) || 'package snippet;',
    ...imports.map((name) => ` import ${name};`),
    snippet.slice(packageEnd, header.length),
    isBare ? ` ${state} public class Snippet {` : '',
    snippet.slice(header.length),
    isBare ? '\n}\n' : '\n',
  ].join('');
  const name = isBare ? undefined : /\bpublic\s+(?:\w+\s+)?class\s+(\w+)/.exec(topLevel)?.[1];
  return { name: `${name ?? 'Snippet'}.java`, text };
}
