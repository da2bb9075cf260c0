/** What a shell does elsewhere. No file can have such a name. `commands.ts` says what each means. */
export const VERBS = { line: ':line', buildLine: ':build-line', capture: ':capture' } as const;
