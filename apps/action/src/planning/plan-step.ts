import { setOutput } from '@actions/core';
import { formatTarget } from '@perfbot/command';
import type { Inputs } from '../inputs.js';
import { encodePlan, type PlannedJob } from '../plan.js';
import type { WorkflowRun } from '../workflow-run.js';
import { planComment } from './plan-comment.js';
import { planEvent } from './plan-event.js';
import { createPlanner } from './planner.js';

function nameOf({ target, runner, shard }: PlannedJob): string {
  return `${formatTarget(target) || runner}${shard.count > 1 ? `, ${shard.index + 1} of ${shard.count}` : ''}`;
}

/** It reads a pull request's files through the API, and runs none. */
export async function planStep(run: WorkflowRun, inputs: Inputs): Promise<void> {
  const plan = await (run.event === 'issue_comment' ? planComment : planEvent)(run, createPlanner(run, inputs));
  setOutput('plan', plan ? encodePlan(plan) : '');
  setOutput('jobs', plan?.jobs.map((job, id) => ({ id, name: nameOf(job), runner: job.runner })) ?? []);
}
