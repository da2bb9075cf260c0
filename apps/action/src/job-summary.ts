import { summary } from '@actions/core';

/** GitHub drops a summary of over 1 MiB. */
export const MAX_SUMMARY_BYTES = 1_000_000;

export async function writeSummary(markdown: string): Promise<void> {
  await summary.addRaw(markdown, true).write();
}
