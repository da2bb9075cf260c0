import { Marked, type Token } from 'marked';
import { h, type VNode } from 'preact';
import sanitizeHtml from 'sanitize-html';
import { FIRST_PAGE, type ManualFile, resolveLink } from './manual.js';

/** The installation that serves the manual. */
export interface Installation {
  /** What follows the `@` in a command. */
  name: string;
  /** The manual's own path. */
  root: string;
  /** In Markdown. */
  targets: string;
}

interface Section {
  title: string;
  anchor: string;
}

const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];

/** One page, with its sections and the other pages beside it. */
export function renderManual(page: ManualFile, files: ManualFile[], { name, root, targets }: Installation): VNode[] {
  const markdown = String(page.bytes);
  const here = (): string => `## Targets here\n\n${targets}\n\n`;
  const { html, sections } = toHtml(page.path === FIRST_PAGE ? markdown.replace(/^(?=## Targets$)/m, here) : markdown);

  /** Null for what is not served here, such as a source file. */
  function addressOf(link: string): string | null {
    const [, target = '', anchor = ''] = /^([^#]*)(.*)$/.exec(link) ?? [];
    if (target === '') return anchor || null;
    const file = files.find(({ path }) => path === resolveLink(page.path, target));
    return file ? root + file.address + anchor : null;
  }
  const __html = sanitized(
    html.replace(/@perfbot(?![\w/-])/g, () => `@${name}`),
    addressOf,
  );
  const contents = sections.map(({ title, anchor }) => h('a', { href: `#${anchor}` }, title));
  const pages = files.flatMap(({ path, address, title }) =>
    title === null
      ? []
      : h('a', { href: root + address, 'aria-current': path === page.path ? 'page' : undefined }, title),
  );
  const parts = [
    h('div', { class: 'beside' }, [
      contents.length > 0 && h('nav', { 'aria-label': 'On this page' }, contents),
      h('nav', { class: 'pages', 'aria-label': 'All pages' }, pages),
    ]),
    h('article', { class: 'prose', dangerouslySetInnerHTML: { __html } }),
  ];
  return [h('div', { class: 'manual' }, parts) as VNode];
}

function toHtml(markdown: string): { html: string; sections: Section[] } {
  const sections: Section[] = [];
  const uses = new Map<string, number>();
  const marked = new Marked({
    renderer: {
      // Anchors are as forges make them, so that a link to a section works in both places.
      heading({ tokens, depth }) {
        const title = textOf(tokens);
        const slug = title
          .toLowerCase()
          .replace(/[^\p{L}\p{N}_ -]/gu, '')
          .replaceAll(' ', '-');
        const earlier = uses.get(slug) ?? 0;
        uses.set(slug, earlier + 1);
        const anchor = earlier > 0 ? `${slug}-${earlier}` : slug;
        if (depth === 2) sections.push({ title, anchor });
        return `<h${depth} id="${anchor}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
    },
  });
  return { html: marked.parse(markdown, { async: false }), sections };
}

function textOf(tokens: Token[]): string {
  return tokens
    .map((one) => ('tokens' in one && one.tokens ? textOf(one.tokens) : 'text' in one ? one.text : ''))
    .join('');
}

/** A link or a picture that leads nowhere stays text. */
function sanitized(html: string, addressOf: (link: string) => string | null): string {
  // What scrolls sideways must be within reach of the keyboard.
  const focusable = (tag: string): sanitizeHtml.Transformer => sanitizeHtml.simpleTransform(tag, { tabindex: '0' });
  return sanitizeHtml(html, {
    allowedTags: [...sanitizeHtml.defaults.allowedTags, 'img', 'details', 'summary'],
    allowedAttributes: {
      a: ['href'],
      img: ['src', 'alt'],
      pre: ['tabindex'],
      table: ['tabindex'],
      ...Object.fromEntries(HEADINGS.map((tag) => [tag, ['id']])),
    },
    transformTags: {
      pre: focusable('pre'),
      table: focusable('table'),
      a(tagName, { href: link = '' }): sanitizeHtml.Tag {
        const href = /^https?:/.test(link) ? link : addressOf(link);
        return href === null ? { tagName: 'span', attribs: {} } : { tagName, attribs: { href } };
      },
      img(tagName, { src: link = '', alt = '' }): sanitizeHtml.Tag {
        const src = addressOf(link);
        return src === null ? { tagName: 'span', attribs: {}, text: alt } : { tagName, attribs: { src, alt } };
      },
    },
  });
}
