// Makes a snippet a whole program. What is added comes last, so that errors have the snippet's own line numbers.

const FUNCTION = /^[ \t]*(?:pub(?:\(\w+\))? +)?fn +(\w+) *\(\s*\w+ *: *&mut +(?:criterion::)?Criterion\s*,?\s*\)/gm;
const GROUP = /\bcriterion_group! *[({[]\s*(?:name *= *)?(\w+)/g;
const TEXT = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\]|\\[\s\S])*"/g;

const firstGroups = (code: string, pattern: RegExp): string[] =>
  [...code.matchAll(pattern)].map(([, name = '']) => name);

/** `library` is the crate whose items need no import. */
export function snippetSource(code: string, library: string | null): string {
  const plain = code.replace(TEXT, '');
  const imports = ['criterion', ...(library ? [library] : [])].map((name) => `use ::${name}::*;`).join(' ');
  const withMain = (body: string): string => `${code}\n${imports}\nfn main() { ${body} }\n`;
  if (/\bcriterion_main!|\bfn main *\(/.test(plain)) return `${code}\n${imports}\n`;

  const groups = firstGroups(plain, GROUP);
  if (groups.length > 0) return withMain(groups.map((name) => `${name}();`).join(' '));
  const start = 'let c = &mut ::criterion::Criterion::default();';
  // One that another calls is a helper.
  const functions = firstGroups(plain, FUNCTION).filter(
    (name) => !new RegExp(`(?<![\\w:.]|fn )${name}\\(\\w+\\);`).test(plain),
  );
  if (functions.length > 0) return withMain(`${start} ${functions.map((name) => `${name}(c);`).join(' ')}`);
  return /\bc\s*\.\s*bench/.test(plain) ? `fn main() { ${start} ${code}\n;}\n${imports}\n` : withMain(start);
}
