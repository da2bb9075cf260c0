import { error as annotateError } from '@actions/core';
import { nextStep, outcomesOf, type Search, type Step, shortId } from '@perfbot/bot';
import { InputError, type Request } from '@perfbot/contracts';
import type { FinishedJob } from '@perfbot/report';
import type { Measure } from './measurer.js';

/** GitHub ends a job after six hours, and all that it has not uploaded is lost. */
const JOB_SECONDS = 5.5 * 3600;

/** Gives the comparisons that it made, also where the time or the machine gave out first. */
export async function bisect(measure: Measure, request: Request, search: Search): Promise<(Step & FinishedJob)[]> {
  const steps: (Step & FinishedJob)[] = [];
  for (;;) {
    const next = nextStep(search, steps, outcomesOf(search, steps), request);
    const longest = Math.max(0, ...steps.map(({ report }) => report.seconds));
    if (!next || (steps.length > 0 && process.uptime() + 2 * longest > JOB_SECONDS)) return steps;
    const { base, head, ...changes } = next;
    const sides = [base, head]
      .map((index) => search.commits[index] ?? '')
      .map((commit) => ({ commit, label: shortId(commit) }));
    try {
      steps.push({ base, head, ...(await measure({ ...request, ...changes, sides })) });
    } catch (error) {
      if (!(error instanceof InputError) || steps.length === 0) throw error;
      annotateError(`The bisection stops here. ${error.message}`);
      return steps;
    }
  }
}
