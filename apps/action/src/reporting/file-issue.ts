import {
  amountCells,
  benchmarkCell,
  counted,
  culpritText,
  diffLink,
  doubtText,
  hidden,
  MAX_TEXT_BYTES,
  markerOf,
  ratioText,
  readCulprit,
  shortId,
  TITLE_PREFIX,
  table,
  targetName,
  triageOf,
  withMarker,
} from '@perfbot/bot';
import { formatTarget } from '@perfbot/command';
import { cellCode, codeBlock, inlineCode, reproduceCommand } from '@perfbot/report';
import { groupBy } from '@perfbot/stats';
import type { Cause, Plan } from '../plan.js';
import { manualOf, urlOf, type WorkflowRun } from '../workflow-run.js';
import { fitting } from './fitting.js';
import type { Regression } from './regressions.js';

const MAX_CAUSES = 8;
const MAX_ROWS = 20;
/** A workflow can be run again for this long. */
const RERUN_MS = 31 * 86_400_000;

type Push = Extract<Cause, { kind: 'push' }>;

/** One issue for a push, whatever its benchmarks, machines and causes. Gives its address. */
export async function fileIssue(
  run: WorkflowRun,
  plan: Plan,
  { branch, issues }: Push,
  regressions: Regression[],
): Promise<string> {
  const { writer } = run.client;
  const [before = '', after = ''] = plan.request.sides.map(({ commit }) => commit);
  const causes = [...groupBy(regressions, ({ baseCommit, headCommit }) => `${baseCommit} ${headCommit}`).values()];
  const sections = await Promise.all(causes.slice(0, MAX_CAUSES).map((found) => causeText(run, plan, found)));
  const shown = fitting(sections, MAX_TEXT_BYTES - 5000);
  const { labels, mention } = triageOf(
    issues,
    regressions.map(({ target, result, step: { report } }) => ({
      machine: formatTarget([...target, report.machine.architecture]),
      suite: report.suite?.name ?? '',
      benchmark: result.name,
    })),
  );
  const what = counted(regressions.length, 'regression');
  const marker = markerOf(branch, before, after);
  const body = [
    `The push ${diffLink(run.client.repository, before, after)} to ${inlineCode(branch)} brought ${what}. Each showed in two separate comparisons at least.`,
    ...shown,
    ...(causes.length > shown.length
      ? [`${counted(causes.length - shown.length, 'more cause')} didn't fit here. The artifacts have them.`]
      : []),
    [
      ...(mention.length > 0 ? [`cc ${mention.map((name) => `@${name}`).join(' ')}`] : []),
      `[Details](${urlOf(run)})`,
      `[Manual](${manualOf(run)})`,
    ].join(' · '),
  ].join('\n\n');
  const text = {
    title: `${TITLE_PREFIX}${what} on ${branch} at ${shortId(after)}`,
    body: withMarker(body, marker),
    labels,
  };

  const earlier = await writer.findIssue(hidden(marker), Date.now() - RERUN_MS);
  if (!earlier) return (await writer.createIssue(text)).url;
  await writer.editIssue(earlier.id, text);
  return earlier.url;
}

async function causeText(
  { client: { reader, repository } }: WorkflowRun,
  plan: Plan,
  found: Regression[],
): Promise<string> {
  const [first] = found;
  if (!first) return '';
  const { baseCommit, headCommit, doubt, suspects, step, zip } = first;
  const culprit = doubt === null ? await readCulprit(reader, headCommit) : null;
  const range = `**The cause is among the ${counted(suspects, 'commit')} of ${diffLink(repository, baseCommit, headCommit)}.**`;
  const rows = found
    .slice(0, MAX_ROWS)
    .map(({ result, target, step: { report } }) => [
      benchmarkCell(result.name, result.metric),
      `${target.length > 0 ? `${targetName(target)}, ` : ''}${cellCode(report.machine.cpu.slice(0, 100))}`,
      ...amountCells(result),
      ratioText(report, result),
    ]);
  const suite =
    plan.jobs.flatMap(({ suites }) => suites).find((one) => one?.request.name === step.report.suite?.name)?.request ??
    null;
  const sides = [baseCommit, headCommit].map((commit) => ({ commit, label: commit }));
  const more = found.length > MAX_ROWS ? `${found.length - MAX_ROWS} more are in` : 'Every comparison is in';
  return [
    culprit ? culpritText(repository, culprit) : `${range}${doubt ? ` ${doubtText(doubt)}` : ''}`,
    table(['Benchmark', 'Machine', 'Before', 'After', 'Ratio'], rows),
    `${more} ${zip ? `[the zip](${zip})` : "the run's log"}. To repeat this one in a clone:`,
    codeBlock(reproduceCommand({ ...plan.request, sides, suite, config: null }), 'sh'),
  ].join('\n\n');
}
