// A fork's run can't write, so a second workflow posts for it. The fork chose all that its run did, its plan included.
import { notice } from '@actions/core';
import { Refusal } from '@perfbot/bot';
import { formatTarget, LIMITS } from '@perfbot/command';
import { InputError } from '@perfbot/contracts';
import { isSameName, type PullRequest } from '@perfbot/forge';
import { z } from 'zod';
import { findUploads } from '../artifacts/uploads.js';
import type { Inputs } from '../inputs.js';
import { MAX_JOBS, Unusable } from '../measurement.js';
import { createPlanner } from '../planning/planner.js';
import type { WorkflowRun } from '../workflow-run.js';
import { reportPull } from './report-pull.js';
import { gatherResults } from './results.js';

const UNTRUSTED = "The pull request's own workflow made these figures, so its author could have altered them.";

const payloadSchema = z.object({
  workflow_run: z.object({
    id: z.number(),
    event: z.string(),
    head_sha: z.string(),
    head_branch: z.string().nullable(),
    head_repository: z.object({ name: z.string(), owner: z.object({ login: z.string() }) }).nullable(),
  }),
});

/** GitHub names none for a fork, and the artifacts' word can't be taken. Its own record of the run's head can. */
async function pullsOf({ client, payload }: WorkflowRun): Promise<PullRequest[]> {
  const { event, head_sha, head_branch, head_repository } = payloadSchema.parse(payload).workflow_run;
  if (event !== 'pull_request' || !head_branch || !head_repository) return [];
  const pulls: PullRequest[] = [];
  for await (const pull of client.openPullsFrom(head_repository.owner.login, head_branch))
    if (pull.head.commit === head_sha && isSameName(pull.head.repository?.name ?? '', head_repository.name))
      pulls.push(pull);
  return pulls;
}

export async function reportFork(run: WorkflowRun, inputs: Inputs): Promise<void> {
  const { reader, repository } = run.client;
  const pulls = await pullsOf(run);
  if (pulls.length === 0) return notice('No open pull request has the head that the run measured.');
  const uploads = await findUploads(run, payloadSchema.parse(run.payload).workflow_run.id);
  const first = Array.from({ length: MAX_JOBS }, (_, id) => id).find(uploads.has);
  if (first === undefined) return notice('The run measured nothing.');
  const { jobs } = await uploads.read(first).catch((error: unknown) => {
    throw error instanceof Unusable ? new InputError(`The run's measurement is refused. ${error.message}`) : error;
  });
  if (new Set(jobs.map(({ target }) => formatTarget(target))).size > LIMITS.targets)
    throw new InputError("The run's measurement is refused. It has too many targets.");
  const layout = await createPlanner(run, inputs)
    .configs.read(repository)
    .then(
      ({ config }) => config.layout,
      (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        return undefined;
      },
    );

  let isPosted = false;
  for (const { number, base, head } of pulls) {
    const mergeBase = (await reader.mergeBase(base.branch, head.commit)) ?? 'none';
    const sides = [
      { commit: mergeBase, label: base.branch },
      { commit: head.commit, label: 'PR' },
    ];
    const results = await gatherResults(uploads, jobs, { sides, commits: [] });
    if (results.every(({ parts }) => parts.length === 0)) continue;
    await reportPull(run, { layout: layout ?? 'default', resultNotes: [UNTRUSTED] }, results, {
      pull: number,
      head: head.commit,
      runUrl: uploads.runUrl,
    });
    isPosted = true;
  }
  if (!isPosted) throw new InputError("The run's measurement is refused. It is not of the pull request's commits.");
}
