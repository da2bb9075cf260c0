/** The most that one comment may hold or ask for. Sizes are in characters. */
export const LIMITS = {
  commentSize: 65_536,
  snippetSize: 50_000,
  argumentsSize: 4_000,
  targets: 12,
  commits: 16,
  suites: 16,
  filters: 32,
  variables: 32,
  perfEvents: 16,
} as const;
