import { Marked } from 'marked';
import sanitizeHtml from 'sanitize-html';

const STYLE = `
  :root { color-scheme: light dark; --line: #8884; --shade: #8881; }
  body { font: 16px/1.55 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
  h2 { margin-top: 2.2rem; border-bottom: 1px solid var(--line); }
  code { font: 0.88em ui-monospace, monospace; background: var(--shade); padding: 0.1em 0.3em; border-radius: 4px; }
  pre { background: var(--shade); padding: 0.8rem; border-radius: 6px; overflow-x: auto; }
  pre code { background: none; padding: 0; }
  table { display: block; overflow-x: auto; border-collapse: collapse; }
  th, td { border: 1px solid var(--line); padding: 0.35rem 0.7rem; text-align: left; vertical-align: top; }
`;

/** The commenter's manual as a page, with the name that this installation answers to. */
export function renderManualPage(markdown: string, name: string): string {
  const marked = new Marked({
    renderer: {
      heading({ tokens, depth, text }) {
        return `<h${depth} id="${toAnchor(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      // The other pages of the docs are not served here, so a link to one stays text.
      link({ href, tokens }) {
        return /^(https?:|#)/.test(href) ? false : this.parser.parseInline(tokens);
      },
    },
  });
  const named = markdown.replaceAll('@perfbot', () => `@${name}`);
  const body = sanitizeHtml(marked.parse(named, { async: false }), {
    allowedAttributes: { a: ['href'], h1: ['id'], h2: ['id'], h3: ['id'], h4: ['id'] },
  });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>perfbot manual</title>
<style>${STYLE}</style>
<main>${body}</main>
</html>
`;
}

/** As GitHub makes them, so that a link to a section works in both places. */
function toAnchor(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');
}
