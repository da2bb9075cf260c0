import { anyOf, type Syntax } from '../syntax.js';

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

export const syntax: Syntax = {
  name: 'JavaScript',
  benchmarkSign: /(?:^|[{};,)>] ?|await )bench(?:\.\w+)?(?:<[^<>\n]{1,60}>)? ?\(/m,
  codeSign: anyOf(
    /^import (?:[^\n]{1,200} from )?""|^\} from ""/,
    /^export (?:default|const|let|function|async|class|interface|type|\{)/,
    /^(?:const|let) (?:[\w$]+ ?[=:]|[[{])/,
    /^(?:async )?function[ *]+[\w$]+ ?[(<]/,
    /\brequire\(""\)|^console\.log\(|^module\.exports\b/,
  ),
  snippets: [
    {
      id: 'javascript',
      name: 'JavaScript',
      tags: ['js', 'javascript', 'mjs', 'cjs', 'jsx', 'node', 'nodejs', 'es6', 'ecmascript'],
      extensions: ['.js', '.mjs', '.cjs'],
    },
    {
      id: 'typescript',
      name: 'TypeScript',
      tags: ['ts', 'typescript', 'mts', 'cts', 'tsx'],
      extensions: ['.ts', '.mts', '.cts'],
      sign: TYPES,
    },
  ],
};
