import { type Outcome, outcomeOf, type Subject } from './check.js';
import { configChecks } from './config-checks.js';

export async function runChecks(subject: Subject): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const check of await configChecks(subject)) outcomes.push(await outcomeOf(check));
  return outcomes;
}
