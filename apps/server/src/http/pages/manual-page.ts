import { Marked } from 'marked';
import { h, type VNode } from 'preact';
import sanitizeHtml from 'sanitize-html';

const TARGETS_HEADING = '## Targets\n';

/** The commenter's manual, with the name that this installation answers to, and its `targets` in Markdown. */
export function renderManual(markdown: string, name: string, targets: string): VNode[] {
  const sections: string[] = [];
  const marked = new Marked({
    renderer: {
      heading({ tokens, depth, text }) {
        if (depth === 2) sections.push(text);
        return `<h${depth} id="${toAnchor(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      // The other pages of the docs are not served here, so a link to one stays text.
      link({ href, tokens }) {
        return /^(https?:|#)/.test(href) ? false : this.parser.parseInline(tokens);
      },
    },
  });
  const own = markdown
    .replaceAll('@perfbot', () => `@${name}`)
    .replace(TARGETS_HEADING, () => `## Targets here\n\n${targets}\n\n${TARGETS_HEADING}`);
  // What scrolls sideways must be within reach of the keyboard.
  const focusable = (tag: string): sanitizeHtml.Transformer => sanitizeHtml.simpleTransform(tag, { tabindex: '0' });
  const __html = sanitizeHtml(marked.parse(own, { async: false }), {
    allowedAttributes: { a: ['href'], h1: ['id'], h2: ['id'], h3: ['id'], pre: ['tabindex'], table: ['tabindex'] },
    transformTags: { pre: focusable('pre'), table: focusable('table') },
  });
  const contents = sections.map((title) => h('a', { href: `#${toAnchor(title)}` }, title));
  const parts = [
    h('nav', { 'aria-label': 'Contents' }, contents),
    h('article', { class: 'prose', dangerouslySetInnerHTML: { __html } }),
  ];
  return [h('div', { class: 'manual' }, parts) as VNode];
}

/** As forges make them, so that a link to a section works in both places. */
function toAnchor(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');
}
