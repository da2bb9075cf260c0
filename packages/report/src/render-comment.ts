import type { Report } from '@perfbot/contracts';
import type { CommentContext } from './comment-context.js';
import { type Counts, markdownDocument } from './markdown-document.js';
import { FULL_STYLE, SHORT_STYLE } from './markdown-style.js';

// GitHub refuses more than 65,536. The rest is room for the server's hidden marker.
const DEFAULT_MAX_BYTES = 64_999;

const NO_CONTEXT: CommentContext = {
  target: '',
  requester: null,
  layout: 'default',
  links: { zip: null, log: null, manual: null, repository: null },
  notes: [],
};

/** The whole report, with no links and nothing cut. */
export function renderMarkdown(report: Report): string {
  const document = markdownDocument(report, NO_CONTEXT, FULL_STYLE);
  return document.render(document.totals);
}

/** Throws a RangeError when `maxBytes` can't hold even the verdict and the links. */
export function renderComment(report: Report, context: CommentContext): string {
  const { totals, notableRows, render } = markdownDocument(report, context, SHORT_STYLE);
  const maxBytes = context.maxBytes ?? DEFAULT_MAX_BYTES;
  const fits = (counts: Counts): boolean => Buffer.byteLength(render(counts)) <= maxBytes;
  // Nothing takes under 20 bytes, so a far larger report need not be rendered whole to see that it is too large.
  if (totals.rows + totals.failures + totals.warnings + totals.logs < maxBytes / 20 && fits(totals))
    return render(totals);

  // The first few of every part matter more than the rest of any.
  const priorities: [keyof Counts, number][] = [
    ['notes', totals.notes],
    ['failures', 1],
    ['rows', Math.min(5, notableRows)],
    ['environment', 1],
    ['warnings', 5],
    ['logs', 10],
    ['failures', 3],
    ['profiles', 3],
    ['profileNotes', 5],
    ['rows', notableRows],
    ['failures', totals.failures],
    ['warnings', totals.warnings],
    ['logs', totals.logs],
    ['profiles', totals.profiles],
    ['profileNotes', totals.profileNotes],
    ['rows', totals.rows],
  ];
  const counts = Object.fromEntries(priorities.map(([part]) => [part, 0])) as Counts;
  for (const [part, wanted] of priorities) {
    const most = Math.min(wanted, totals[part]);
    counts[part] = largestThatFits(counts[part], most, (count) => fits({ ...counts, [part]: count }));
  }
  if (!fits(counts)) throw new RangeError(`A comment of ${maxBytes} bytes can't hold the verdict and the links.`);
  return render(counts);
}

/** Climbs in doubling steps and then halves them, so it never tries a count far beyond the answer. */
function largestThatFits(least: number, most: number, fits: (count: number) => boolean): number {
  let count = least;
  let step = 1;
  let isClimbing = true;
  while (step >= 1 && count < most) {
    const next = Math.min(most, count + step);
    if (fits(next)) count = next;
    else isClimbing = false;
    step = isClimbing ? step * 2 : step / 2;
  }
  return count;
}
