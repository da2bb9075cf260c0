import type { Report } from '@perfbot/results';
import { renderCsv } from './csv.js';
import { codeBlock } from './markdown-text.js';

export interface CommentContext {
  /** Empty for any worker. */
  target: string;
  requester: string | null;
  layout: 'default' | 'classic';
  /** `repository` is its web page, for links to commits. A null link is left out. */
  links: { zip: string | null; log: string | null; manual: string | null; repository: string | null };
  /** The server's own Markdown, a paragraph each. */
  notes: string[];
  maxBytes?: number;
}

export function renderComment(report: Report, _context: CommentContext): string {
  return renderMarkdown(report);
}

export function renderMarkdown(report: Report): string {
  return codeBlock(renderCsv(report));
}
