import { renderToString } from 'preact-render-to-string';
import { expect, test } from 'vitest';
import { renderManual } from './manual-page.js';

function articleOf(markdown) {
  const page = { path: 'docs/guides/one.md', address: '/guides/one', bytes: markdown, title: 'One' };
  const others = [
    { path: 'docs/two.md', address: '/two', title: 'Two' },
    { path: 'docs/images/a.png', address: '/images/a.png', title: null },
  ];
  const html = renderToString(renderManual(page, [page, ...others], { name: 'bot', root: '/ci/manual' })[0]);
  return /<article.*?>([\s\S]*)<\/article>/.exec(html)[1].replace(/\n/g, '');
}

test.each([
  ['<script>a()</script><b onclick="b()">c</b> [d](javascript:e)', '<b>c</b> [d](javascript:e)'],
  ['[a](javascript:b) [c](../../src/c.ts)', '<p><span>a</span> <span>c</span></p>'],
  ['[a](../two.md#b) [c](#d)', '<p><a href="/ci/manual/two#b">a</a> <a href="#d">c</a></p>'],
  [
    '![a](../images/a.png) ![b](https://example.com/b.svg)',
    '<p><img src="/ci/manual/images/a.png" alt="a" /> <span>b</span></p>',
  ],
  ['## Who may?\n#### Who `may`', '<h2 id="who-may">Who may?</h2><h4 id="who-may-1">Who <code>may</code></h4>'],
  ['@perfbot, not @perfbot/bot', '<p>@bot, not @perfbot/bot</p>'],
])('%j runs no script, and links only to what a reader can reach', (markdown, html) => {
  expect(articleOf(markdown)).toBe(html);
});
