import type { Report } from '@perfbot/contracts';
import type { CommentContext } from './comment-context.js';
import { capitalize, listOf, plural } from './english.js';
import { type FailureGroup, failureTitle, groupFailures } from './failure-text.js';
import { headline, leadingVerdict, tally } from './headline.js';
import { environmentBlock, linksLine } from './markdown-footer.js';
import { profileBlocks } from './markdown-profiles.js';
import { resultBlocks } from './markdown-results.js';
import { ICONS, type MarkdownStyle } from './markdown-style.js';
import { link, quotedBlock } from './markdown-text.js';
import { profileNotes } from './profile-tables.js';
import { type Row, rankRows } from './rows.js';
import { logSentences } from './suite-facts.js';
import { tableOf } from './table.js';
import { toneOf } from './verdict-words.js';

/** How many of each part to show. Each part is in order of importance, so a count picks its first ones. */
export type Counts = Record<
  'notes' | 'environment' | 'failures' | 'warnings' | 'logs' | 'profiles' | 'profileNotes' | 'rows',
  number
>;

export interface MarkdownDocument {
  totals: Counts;
  /** The rows that are not plainly `same`. They come first. */
  notableRows: number;
  render(counts: Counts): string;
}

export function markdownDocument(report: Report, context: CommentContext, style: MarkdownStyle): MarkdownDocument {
  const rows = rankRows(report);
  const table = tableOf(report, context.layout, style.cell);
  const failures = groupFailures(report);
  const warnings = [...new Set(report.warnings)];
  const logs = logSentences(report, style.prose);
  const [profiles, notesOnProfiles] = [profileBlocks(report, style), profileNotes(report, style.prose)];
  const title = heading(report, context, style);
  const environment = environmentBlock(report, context, style.prose, style.maxCommits);
  const totals: Counts = {
    notes: context.notes.length,
    environment: 1,
    failures: failures.length,
    warnings: warnings.length,
    logs: logs.length,
    profiles: profiles.length,
    profileNotes: notesOnProfiles.length,
    rows: rows.length,
  };
  const isInHeading = rows.length === 0 && report.failures.length === 1;
  const failureBlocks = new Map<FailureGroup, string>();
  const failureBlock = (group: FailureGroup): string => {
    const block = failureBlocks.get(group) ?? explain(group, style, isInHeading);
    failureBlocks.set(group, block);
    return block;
  };

  const render = (counts: Counts): string => {
    const shownFailures = failures.slice(0, counts.failures);
    const blocks = [
      title,
      ...context.notes.slice(0, counts.notes),
      ...warnings.slice(0, counts.warnings).map((warning) => `⚠️ ${style.prose.sentence(warning)}`),
      ...shownFailures.filter(({ names }) => names.length === 0).map(failureBlock),
      ...resultBlocks(table, rows.slice(0, counts.rows), style),
      logs
        .slice(0, counts.logs)
        .map((sentence) => `- ${sentence}`)
        .join('\n'),
      ...shownFailures.filter(({ names }) => names.length > 0).map(failureBlock),
      ...profiles.slice(0, counts.profiles),
      ...notesOnProfiles.slice(0, counts.profileNotes),
      leftOut(totals, counts, describeRows(rows.slice(counts.rows), report), context.links.zip),
      counts.environment > 0 ? environment : '',
      linksLine(context, style.prose),
    ];
    return `${blocks.filter(Boolean).join('\n\n')}\n`;
  };
  return { totals, notableRows: rows.filter(({ result }) => toneOf(result) !== 'same').length, render };
}

function heading(report: Report, { target }: CommentContext, { prose }: MarkdownStyle): string {
  const verdict = leadingVerdict(report);
  const icon = verdict && ICONS[verdict];
  return [
    '###',
    icon,
    headline(report, prose),
    ...[report.suite?.name, target].map((one) => one && `· ${prose.name(one)}`),
  ]
    .filter(Boolean)
    .join(' ');
}

function explain(group: FailureGroup, style: MarkdownStyle, isInHeading: boolean): string {
  const message = style.prose.sentence(group.failure.message);
  const excerpt = style.excerpt(group.failure.excerpt);
  // The message never begins a line, where a bot might take it for a command.
  const lead = isInHeading ? 'Cause:' : `${capitalize(failureTitle(group, style.prose))}.`;
  return [`**${lead}** ${message}`.trimEnd(), excerpt && quotedBlock(excerpt, 'text')].filter(Boolean).join('\n\n');
}

function describeRows(rows: Row[], report: Report): string {
  if (rows.length === 0) return '';
  const results = rows.map(({ result }) => result);
  return `${plural(rows.length, 'result')} (${tally(results, report)})`;
}

function leftOut(totals: Counts, counts: Counts, rows: string, zip: string | null): string {
  const missing = (part: keyof Counts, noun: string): string =>
    totals[part] > counts[part] ? plural(totals[part] - counts[part], noun) : '';
  const parts = [
    rows,
    missing('failures', 'failure message'),
    missing('warnings', 'warning'),
    missing('logs', 'log'),
    missing('profiles', 'profile'),
    missing('profileNotes', 'profile note'),
    missing('notes', 'note'),
    counts.environment === 0 ? 'the machine and commits' : '',
  ].filter(Boolean);
  if (parts.length === 0) return '';
  const place = zip ? link('the zip', zip) : 'the zip';
  return `**Left out to fit this comment:** ${listOf(parts, String)}. The whole report is \`report.md\` in ${place}.`;
}
