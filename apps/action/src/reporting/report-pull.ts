import { notice } from '@actions/core';
import { MAX_TEXT_BYTES } from '@perfbot/bot';
import { postOnce } from '../post.js';
import type { WorkflowRun } from '../workflow-run.js';
import { resultText, type Shown } from './result-text.js';
import type { TargetResults } from './results.js';

const BETWEEN = '\n\n---\n\n';

/** Keeps a pull request's one comment up to date, with all targets in it. */
export async function reportPull(
  run: WorkflowRun,
  plan: Shown,
  results: TargetResults[],
  about: { pull: number; head: string; runUrl: string },
): Promise<void> {
  const { reader, writer } = run.client;
  const { pull, head, runUrl } = about;
  // Runs end in any order, and an old one must not replace the results of a newer.
  if ((await reader.pull(pull))?.head.commit !== head)
    return notice('The pull request has moved on, so its comment is left to the newer run.');
  const maxBytes = Math.floor(MAX_TEXT_BYTES / results.length) - BETWEEN.length;
  const text = results.map((one) => resultText(run, plan, one, { runUrl, maxBytes }).trimEnd()).join(BETWEEN);
  await postOnce(writer, pull, text, pull, 'results');
}
