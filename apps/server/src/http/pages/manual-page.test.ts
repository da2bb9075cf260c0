import { renderToString } from 'preact-render-to-string';
import { expect, test } from 'vitest';
import { renderManual } from './manual-page.js';

test('the page runs no script, and links only to what a reader can reach', () => {
  const markdown =
    '## Who may?\n\n<script>a()</script><b onclick="b()">c</b>\n\n[d](operating.md) [e](#who-may) [f](javascript:g)';
  const page = renderToString(renderManual(markdown, 'perfbot', '')[0]);
  expect(/<article.*?>([\s\S]*)<\/article>/.exec(page)[1].replace(/\n/g, '')).toBe(
    '<h2 id="who-may">Who may?</h2><b>c</b><p>d <a href="#who-may">e</a> f</p>',
  );
});
