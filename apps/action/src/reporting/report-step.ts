import { notice } from '@actions/core';
import { pullMovedOn } from '@perfbot/bot';
import { findUploads } from '../artifacts/uploads.js';
import type { Inputs } from '../inputs.js';
import { MAX_SUMMARY_BYTES, writeSummary } from '../job-summary.js';
import { type Cause, decodePlan, type Plan } from '../plan.js';
import { postOnce } from '../post.js';
import { urlOf, type WorkflowRun } from '../workflow-run.js';
import { fileIssue } from './file-issue.js';
import { applyGate } from './gate.js';
import { regressionsOf } from './regressions.js';
import { reportFork } from './report-fork.js';
import { reportPull } from './report-pull.js';
import { resultText } from './result-text.js';
import { gatherResults, type TargetResults } from './results.js';

const LEFT_TO_SECOND = "This run's token can't write, so the comment is left to the workflow for forks.";

/** It runs none of the repository's code, and renders what the other jobs measured as it would a stranger's text. */
export async function reportStep(run: WorkflowRun, inputs: Inputs): Promise<void> {
  if (run.event === 'workflow_run') return reportFork(run, inputs);
  const plan = decodePlan(inputs.plan);
  const expected = { sides: plan.request.sides, commits: plan.range?.commits ?? [] };
  const results = await gatherResults(await findUploads(run), plan.jobs, expected);
  const setting = { runUrl: urlOf(run), maxBytes: MAX_SUMMARY_BYTES / (results.length + 1) };
  for (const one of results)
    if (one.shards > 1 || one.parts.length === 0) await writeSummary(resultText(run, plan, one, setting));
  applyGate(plan, results, inputs);
  await post(run, plan, results);
}

async function post(run: WorkflowRun, plan: Plan, results: TargetResults[]): Promise<void> {
  const { cause } = plan;
  const head = plan.request.sides.at(-1)?.commit ?? '';
  switch (cause.kind) {
    case 'comment':
      return answerCommand(run, plan, cause, results);
    case 'pull':
      if (cause.isFromFork || run.env.GITHUB_ACTOR === 'dependabot[bot]') return notice(LEFT_TO_SECOND);
      return reportPull(run, plan, results, { pull: cause.pull, head, runUrl: urlOf(run) });
    case 'push': {
      const regressions = regressionsOf(plan, results);
      if (regressions.length > 0)
        await writeSummary(
          `A regression is confirmed: see [its issue](${await fileIssue(run, plan, cause, regressions)}).`,
        );
    }
  }
}

async function answerCommand(
  run: WorkflowRun,
  plan: Plan,
  cause: Extract<Cause, { kind: 'comment' }>,
  results: TargetResults[],
): Promise<void> {
  const { reader, writer, repository } = run.client;
  const { thread, url, requester, openPull, botName } = cause;
  const head = openPull === null ? undefined : (await reader.pull(openPull))?.head.commit;
  const notes = head && head !== plan.request.sides.at(-1)?.commit ? [pullMovedOn(repository, head, botName)] : [];
  for (const one of results)
    await postOnce(
      writer,
      thread,
      resultText(run, plan, one, { runUrl: urlOf(run), requester, notes }),
      url,
      'result',
      one.target,
    );
}
