import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { hostileText, reportSaying } from '../samples/hostile.js';
import { context } from '../samples/reports.js';
import { codeBlock, escapeText, inlineCode, renderComment, renderMarkdown } from './index.js';
import { cellCode, link } from './markdown-text.js';
import { visibleLine, visibleSentence } from './visible-text.js';

const seeded = { seed: 1, numRuns: 1000 };
const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'", '&amp;': '&' };
// What GitHub itself acts on once the Markdown is HTML, everywhere but in code.
const LIVE = /@\w|#\d|GH-\d|deadbee1|:\w+:|\$|https?:|www\./;

const html = (markdown) => marked.parse(markdown, { async: false });
const textOf = (page) => page.replace(/<[^>]*>/g, '').replace(/&[#\w]+;/g, (entity) => ENTITIES[entity]);
const outsideCode = (page) => textOf(page.replace(/<code[^>]*>[^<]*<\/code>/g, ' '));
const tagsOf = (page) => (page.match(/<[^>]*>/g) ?? []).filter((tag) => !/^<(\/?code|!-- -->)/.test(tag));

describe('untrusted text', () => {
  test('inlineCode shows every character in one span', () => {
    fc.assert(
      fc.property(hostileText, (text) => {
        fc.pre(text !== '' && !text.includes('`'.repeat(33)));
        const page = html(inlineCode(text));
        expect(page).toMatch(/^<p><code>[^<]*<\/code><\/p>\n$/);
        expect(textOf(page)).toBe(`${visibleLine(text)}\n`);
      }),
      seeded,
    );
  });

  test('cellCode shows every character in one cell', () => {
    fc.assert(
      fc.property(hostileText, (text) => {
        fc.pre(text !== '' && !text.includes('`'.repeat(33)));
        const cells = html(`| a | b |\n|-|-|\n| ${cellCode(text)} | end |`).match(/<td>.*?<\/td>/g);
        expect(cells.map(textOf)).toEqual([visibleLine(text), 'end']);
        expect(outsideCode(cells[0]).trim()).toBe('');
      }),
      seeded,
    );
  });

  test('escapeText keeps every word, and leaves nothing live outside code', () => {
    fc.assert(
      fc.property(hostileText, (text) => {
        fc.pre(visibleSentence(text) !== '' && !text.includes('`'.repeat(33)));
        const page = html(escapeText(text));
        expect(tagsOf(page)).toEqual(['<p>', '</p>']);
        expect(textOf(page)).toBe(`${visibleSentence(text)}\n`);
        expect(outsideCode(page)).not.toMatch(LIVE);
      }),
      seeded,
    );
  });

  test('codeBlock is one block that ends where it should, with no command at the start of a line', () => {
    fc.assert(
      fc.property(hostileText, hostileText, (text, language) => {
        const block = codeBlock(text, language);
        const page = html(`${block}\n\nafter`).replace(/<\/?blockquote>\n/g, '');
        expect(page).toMatch(/^<pre><code[^>]*>[^<]*<\/code><\/pre>\n<p>after<\/p>\n$/);
        expect(block).not.toMatch(/^\s*[@/]\w/m);
      }),
      seeded,
    );
  });

  test.each(['default', 'classic'] as const)('changes nothing in the structure of a %s comment', (layout) => {
    const render = (text) => renderComment(reportSaying(text), { ...context, layout, target: text, requester: null });
    const expected = tagsOf(html(render('plain')));
    fc.assert(
      fc.property(hostileText, (text) => {
        fc.pre(visibleSentence(text) !== '' && text !== 'deadbee1');
        const comment = render(text);
        expect(tagsOf(html(comment))).toEqual(expected);
        expect(outsideCode(html(comment))).not.toMatch(LIVE);
        expect(comment).not.toMatch(/(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}]/u);
        for (const line of comment.split('\n'))
          expect(line).toMatch(/^($|### |\| |> |\*\*|- \*\*|- Log |<|⚠️ |\[Artifacts)/);
        expect(outsideCode(html(renderMarkdown(reportSaying(text))))).not.toMatch(LIVE);
      }),
      { ...seeded, numRuns: 150 },
    );
  });

  test('a requester that is no login notifies nobody', () => {
    expect(renderComment(reportSaying('a'), { ...context, requester: 'owner/team' })).toContain('cc `owner/team`');
  });
});

test('ordinary prose stays as it is', () => {
  const prose = "Intel(R) CPU @ 2.60GHz (x86_64) isn't idle: 12% of it, or more, on .NET 10.";
  expect(escapeText(prose)).toBe(prose);
  expect(escapeText('Ask @stranger, or try -precise.')).toBe('Ask `@stranger`, or try `-precise`.');
});

test('direction and control characters are spelled out', () => {
  expect(inlineCode('a\u202eb\nc')).toBe('`a\\u202eb\\nc`');
});

test('a run of backticks too long for GitHub to count is cut', () => {
  expect(codeBlock('`'.repeat(300), 'js')).toBe(`${'`'.repeat(33)}js\n${'`'.repeat(32)}…\n${'`'.repeat(33)}`);
});

test('a code block is never drawn as a diagram or as math', () => {
  expect(codeBlock('a', 'mermaid')).toBe('```\na\n```');
});

test('an address cannot end its link', () => {
  expect(link('a', 'https://a.example/b) c')).toBe('[a](https://a.example/b%29%20c)');
});
