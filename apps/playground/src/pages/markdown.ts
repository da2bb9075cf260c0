import { Marked } from 'marked';
import sanitize from 'sanitize-html';
import { Html, html } from './html.js';

const marked = new Marked({ gfm: true, breaks: true });

// GFM shows these tags as text. Other tags that it doesn't allow just vanish.
const shownAsText = /<(?=\/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)[\s/>])/gi;

const allowed: sanitize.IOptions = {
  allowedTags: `h1 h2 h3 h4 h5 h6 p div span br hr blockquote pre code tt kbd samp var b strong i em s strike del ins q
    sub sup a img ul ol li dl dt dd table thead tbody tfoot tr th td details summary input`.split(/\s+/),
  allowedAttributes: {
    a: ['href', 'title'],
    img: ['src', 'alt', 'title', 'width', 'height'],
    th: ['align', 'colspan', 'rowspan'],
    td: ['align', 'colspan', 'rowspan'],
    ol: ['start'],
    details: ['open'],
    input: ['type', 'checked', 'disabled'],
  },
  allowedSchemes: ['http', 'https', 'mailto'],
  transformTags: {
    input: (tagName, attributes) => ({ tagName, attribs: { ...attributes, type: 'checkbox', disabled: '' } }),
  },
};

const alertMarker = /<blockquote>\n<p>\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\](?:<br \/>|<\/p>\n<p>)/g;
const reference = /(?<![\w/&@.-])(?:@[a-z\d][a-z\d-]*|(?:[\w-]+\/[\w.-]+)?#\d+|[\da-f]{40})\b/gi;

/** Renders a comment as GitHub would. `repositoryPath` is where its `#12` and commit ids lead. */
export function renderMarkdown(text: string, repositoryPath: string): Html {
  let markup: string;
  try {
    markup = marked.parse(text, { async: false });
  } catch {
    // Nesting deep enough to overflow the parser's stack.
    return html`<pre>${text}</pre>`;
  }
  const clean = sanitize(markup.replace(shownAsText, '&lt;'), allowed);
  return new Html(markReferences(clean, repositoryPath).replace(alertMarker, alertHeading));
}

function alertHeading(_marker: string, kind: string): string {
  const name = kind.toLowerCase();
  return `<blockquote class="alert ${name}"><p class="alert-title">${name}</p><p>`;
}

/** The markup has been sanitised, so each `<` in it begins a tag. */
function markReferences(markup: string, repositoryPath: string): string {
  let depthInLiteral = 0;
  return markup.replace(/<(\/?)(\w+)[^>]*>|[^<]+/g, (piece, closing?: string, tag?: string) => {
    if (tag === undefined) {
      return depthInLiteral > 0
        ? piece
        : piece.replace(reference, (word) => referenceHtml(word, repositoryPath).source);
    }
    if (['a', 'code', 'pre', 'tt'].includes(tag)) depthInLiteral += closing ? -1 : 1;
    return piece;
  });
}

function referenceHtml(word: string, repositoryPath: string): Html {
  if (word.startsWith('@')) return html`<span class="mention">${word}</span>`;
  const [other, number] = word.split('#');
  if (number) return html`<a href="${other ? `/${other}` : repositoryPath}/issues/${number}">${word}</a>`;
  return html`<a href="${repositoryPath}/commit/${word}"><code>${word.slice(0, 7)}</code></a>`;
}
