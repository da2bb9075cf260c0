// The Action's three steps. Only `measure` runs a repository's code, and only the other two write.
import { setFailed } from '@actions/core';
import { InputError } from '@perfbot/contracts';
import { ForgeError } from '@perfbot/forge';
import { readInputs } from './inputs.js';
import { measureStep } from './measuring/measure-step.js';
import { planStep } from './planning/plan-step.js';
import { reportStep } from './reporting/report-step.js';
import { openWorkflowRun } from './workflow-run.js';

const STEPS = { plan: planStep, measure: measureStep, report: reportStep };

const stop = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

try {
  const inputs = readInputs();
  await STEPS[inputs.step](await openWorkflowRun(process.env, inputs.token, stop.signal), inputs);
} catch (error) {
  if (stop.signal.aborted) setFailed('The job was cancelled.');
  else if (error instanceof InputError) setFailed(error.message);
  else if (error instanceof ForgeError)
    setFailed(`${error.message}${error.reason === 'forbidden' ? " Check the job's permissions." : ''}`);
  else throw error;
}
