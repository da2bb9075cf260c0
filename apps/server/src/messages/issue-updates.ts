// What is said about a finding once its issue is open.

import { amountCells, benchmarkCell, commitLink, counted, ratioText, shortId } from '@perfbot/bot';
import { inlineCode } from '@perfbot/report';
import type { Entry, IssueContent } from '../history/issues/issue-content.js';
import type { Finding } from '../store/index.js';
import { machineName } from './issue.js';

const MAX_LISTED = 10;

function list(entries: Entry[], describe: (entry: Entry) => string): string {
  const lines = entries
    .slice(0, MAX_LISTED)
    .map(
      (entry) =>
        `- ${benchmarkCell(entry.series.benchmark, entry.series.metric)} on ${machineName(entry.series.machine)}${describe(entry)}`,
    );
  return [...lines, ...(entries.length > MAX_LISTED ? [`- and ${entries.length - MAX_LISTED} more`] : [])].join('\n');
}

export function alsoFound({ repository, finding, entries }: IssueContent, fresh: Entry[], mention: string[]): string {
  const update =
    fresh.length === entries.length
      ? `A forced push has rewritten the cause, which is now at ${commitLink(repository, finding.headCommit)}.`
      : `The same cause shows in ${counted(fresh.length, 'more result')}.`;
  return [
    `${update} I have brought the description up to date.`,
    list(
      fresh,
      ({ change, report }) => `: ${amountCells(change.result).join(' → ')}, ratio ${ratioText(report, change.result)}`,
    ),
    ...(mention.length > 0 ? [`cc ${mention.map((name) => `@${name}`).join(' ')}`] : []),
  ].join('\n\n');
}

export function recovered(
  { repository, finding, entries }: IssueContent,
  mended: Entry[],
  { isGone }: { isGone: boolean },
): string {
  const left = entries.filter(({ change }) => change.recoveredCommit === null).length;
  return [
    isGone ? `Recovered, since a forced push took the cause off ${inlineCode(finding.branch)}:` : 'Recovered:',
    list(mended, ({ change }) => `, at ${commitLink(repository, change.recoveredCommit ?? '')}`),
    left === 0
      ? 'Nothing is left of the regression, so I am closing this.'
      : `Still regressed: ${left} of ${entries.length}.`,
  ].join('\n\n');
}

export function culpritLink({ kind, headCommit, issueNumber, issueUrl, branch }: Finding): string {
  const what = kind === 'regression' ? 'a regression' : 'an improvement';
  return `I have traced ${what} on ${inlineCode(branch)} to \`${shortId(headCommit)}\`, from this pull request: [#${issueNumber}](${issueUrl}).`;
}
