const NOT_FOUND = /^(ERR_)?MODULE_NOT_FOUND$|^ERR_PACKAGE_(PATH_NOT_EXPORTED|IMPORT_NOT_DEFINED)$/;
const LACK =
  /does not provide an export|Named export|is not a (function|constructor)|of (undefined|null)|(undefined|it) is not|it is undefined|needs a name and a function|^ENOENT/;

/**
 * Whether the snippet asked for something that this side doesn't have. The same error from deeper down means that the
 * side is broken. `description` has the source's own paths.
 */
export function isMissingApi(thrown: unknown, description: string, compiledFile: string): boolean {
  const { code, message, requireStack } = Object(thrown) as Partial<Record<string, unknown>>;
  if (NOT_FOUND.test(String(code)))
    return String(Array.isArray(requireStack) ? requireStack[0] : message).includes(compiledFile);
  const location = /^(?:\s+at (?:.*\()?)?(the snippet|[^\n:]+(?=:\d+(?::\d+)?\)?(?: \{)?$))/m.exec(description)?.[1];
  return LACK.test(String(message)) && /^(snippet\.[jt]s|the snippet)$/.test(location ?? '');
}
