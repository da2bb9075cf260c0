/** The most that one comment may hold or ask for. Sizes are in characters. */
export const LIMITS = {
  commentSize: 65_536,
  snippetSize: 50_000,
  argumentsSize: 4_000,
  /** Lines above the command that hold code spans, fences or HTML, or that share a list item with it. */
  markupLines: 1_000,
  /** Lists around the command. Deeper in, a mention is not looked for. */
  nesting: 6,
  /** Code blocks below the command, up to its snippet. */
  codeBlocks: 200,
  targets: 12,
  commits: 16,
  suites: 16,
  params: 32,
  filters: 32,
  variables: 32,
  perfEvents: 16,
} as const;
