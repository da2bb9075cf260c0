import { bisectionResult, MAX_TEXT_BYTES, outcomesOf, signReply, targetName } from '@perfbot/bot';
import { formatTarget } from '@perfbot/command';
import { linksOf } from '@perfbot/forge';
import { renderComment } from '@perfbot/report';
import { type Plan, suitesOn } from '../plan.js';
import { manualOf, type WorkflowRun } from '../workflow-run.js';
import { fitting } from './fitting.js';
import { type TargetResults, wholeReport } from './results.js';

interface Setting {
  runUrl: string;
  maxBytes?: number;
  requester?: string;
  /** Markdown, a paragraph each. */
  notes?: string[];
}

export type Shown = Pick<Plan, 'layout' | 'resultNotes'> & Partial<Pick<Plan, 'range' | 'jobs'>>;

/** One target's results, in Markdown. */
export function resultText(run: WorkflowRun, plan: Shown, results: TargetResults, setting: Setting): string {
  const { runUrl, maxBytes = MAX_TEXT_BYTES, requester = null, notes = [] } = setting;
  const { repository } = run.client;
  const { target, parts, shards } = results;
  const links = { page: runUrl, manual: manualOf(run) };
  const zip = (shards === 1 && parts[0]?.zip) || `${runUrl}#artifacts`;
  const report = wholeReport(results);
  if (report) {
    return renderComment(report, {
      target: formatTarget(target),
      requester,
      layout: plan.layout,
      links: { ...links, zip, log: null, repository: linksOf(repository) },
      notes: [...notes, ...plan.resultNotes],
      maxBytes,
    });
  }

  const { range } = plan;
  const planned = suitesOn(plan.jobs ?? [], target);
  const bisections = (parts[0]?.suites ?? []).flatMap(({ steps }, index) => {
    if (!range) return [];
    const search = { ...range, candidates: null, suite: planned[index] ?? null, target };
    return bisectionResult(repository, search, steps, outcomesOf(search, steps, { isOver: true }), () => zip);
  });
  const where = target.length > 0 ? ` on ${targetName(target)}` : '';
  const texts =
    bisections.length > 0 ? bisections : [`### ❌ The job${where} gave no report\n\nThe run's page says why.`];
  const shown = fitting(texts, maxBytes - 1000);
  return signReply(
    [...shown, ...(shown.length < texts.length ? [`The rest is in [the zip](${zip}).`] : [])].join('\n\n'),
    requester,
    links,
  );
}
