import type { Report } from '@perfbot/contracts';
import { fold, plainTable } from './markdown-results.js';
import type { MarkdownStyle } from './markdown-style.js';
import { type PlainTable, profileViews } from './profile-tables.js';

/** A block for each profile. The counters are folded where there are functions to read first. */
export function profileBlocks(report: Report, style: MarkdownStyle): string[] {
  const table = ({ columns, lines }: PlainTable): string => plainTable(columns, lines);
  return profileViews(report, style.prose, style.cell, style.maxFunctions).map((view) => {
    const [functions, counters] = [table(view.functions), table(view.counters)];
    return [
      `#### ${view.title}`,
      [view.lead, view.folder && `Flame graphs are in the zip, under ${style.prose.name(view.folder)}.`]
        .join(' ')
        .trim(),
      functions,
      counters && view.lead ? fold('Counters', counters) : counters,
    ]
      .filter(Boolean)
      .join('\n\n');
  });
}
