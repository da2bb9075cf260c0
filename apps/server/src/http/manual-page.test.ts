import { expect, test } from 'vitest';
import { renderManualPage } from './manual-page.js';

test('the page runs no script, and links only to what a reader can reach', () => {
  const markdown =
    '## Who may?\n\n<script>a()</script><b onclick="b()">c</b>\n\n[d](operating.md) [e](#who-may) [f](javascript:g)';
  expect(/<main>([\s\S]*)<\/main>/.exec(renderManualPage(markdown, 'perfbot'))[1].replace(/\n/g, '')).toBe(
    '<h2 id="who-may">Who may?</h2><b>c</b><p>d <a href="#who-may">e</a> f</p>',
  );
});
