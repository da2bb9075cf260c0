/** How a language shows in a comment. Every start of perfbot loads each `syntax.ts`, so they import only this file. */
export interface Syntax {
  readonly name: string;
  /**
   * Matches code that defines a benchmark. A sign is tried on trimmed lines, with no comments and with every string
   * empty. Where several languages match, the last in the list counts.
   */
  readonly benchmarkSign?: RegExp;
  /** Matches its other code. */
  readonly codeSign?: RegExp;
  /** Untagged, that other code is only quoted, and is no snippet. */
  readonly needsBenchmarkSign?: boolean;
  /** What a snippet for its harness can be written in: the language itself, and then its dialects. */
  readonly snippets?: SnippetLanguage[];
  /** Those that a comment may pass on to its harness. */
  readonly options?: HarnessOption[];
}

export interface SnippetLanguage {
  /** As a request has it. It is one of the tags. */
  id: string;
  name: string;
  /** Of a code block, in lower case. */
  tags: string[];
  /** Tags of other languages, which would be taken for a slip. */
  lookalikes?: RegExp;
  /** The usual one first. */
  extensions: string[];
  /** Tells a dialect from the language itself. */
  sign?: RegExp;
}

export interface HarnessOption {
  /** The library that reads it. */
  owner: string;
  spelling: string;
  letter: string | undefined;
  takes: 'nothing' | 'path' | 'integer' | 'one' | 'many';
  /** With none, any value will do. */
  choices: string[];
}

export const anyOf = (...signs: RegExp[]): RegExp => new RegExp(signs.map(({ source }) => source).join('|'), 'm');

/** Spaces separate the names, and the choices. `job/j` is `--job`, and `-j` for short. */
export function optionsOf(
  owner: string,
  rows: [HarnessOption['takes'], names: string, choices?: string][],
): HarnessOption[] {
  return rows.flatMap(([takes, names, choices]) =>
    names.split(' ').map((written) => {
      const [name, letter] = written.split('/');
      return { owner, spelling: `--${name}`, letter, takes, choices: choices?.split(' ') ?? [] };
    }),
  );
}
