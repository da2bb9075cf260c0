// Apart from the schemas, so that a browser can have these without zod.
import type { Report, Result, Rule } from './report.js';

/** The rule for a metric with a threshold of its own. `same` lies as far beyond it as it does in the report's rule. */
export function withThreshold(rule: Rule, threshold: number | null): Rule {
  if (threshold === null) return rule;
  return { ...rule, changeBound: threshold, sameBound: threshold + rule.sameBound - rule.changeBound };
}

export function resultsOf(report: Report): Result[] {
  return report.comparisons.flatMap((comparison) => comparison.results);
}

export function hasFailed(report: Report): boolean {
  return report.failures.length > 0 || resultsOf(report).some((result) => result.verdict === 'failed');
}

/** Whether `fail-on: worse` lets it through. A comparison that wasn't made could have hidden a regression. */
export function passesGate(report: Report): boolean {
  return !hasFailed(report) && !resultsOf(report).some(({ verdict }) => verdict === 'worse' || verdict === 'skipped');
}
