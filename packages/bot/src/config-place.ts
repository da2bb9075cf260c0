/** Where a configuration was read. A commit's is one that `-config` named. */
export type ConfigPlace =
  { kind: 'default-branch' } | { kind: 'commit'; commit: string } | { kind: 'server'; name: string };
