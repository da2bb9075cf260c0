/** Comments, strings and regular expressions as the C family writes them. One left open runs on, so no text is read twice. */
export const LITERAL = [
  /\/\/[^\n]*/,
  /\/\*[\s\S]*?(?:\*\/|$)/,
  /"""[\s\S]*?(?:"""|$)/,
  /@\$?"(?:""|[^"])*"?/,
  /`(?:\\[\s\S]|[^`\\])*`?/,
  /"(?:\\.|[^"\\\n])*"?/,
  /'(?:\\.|[^'\\\n])*'?/,
  /\/(?<=[=(,:] ?\/)(?:\\.|[^/\\\n]){1,200}\//,
]
  .map(({ source }) => source)
  .join('|');

const LITERALS = new RegExp(LITERAL, 'g');

/** The code without its comments, and with every string empty, so that only its syntax is left. */
export function withoutLiterals(code: string): string {
  return code.replace(LITERALS, (literal) => (/^\/[/*]/.test(literal) ? '' : '""'));
}
