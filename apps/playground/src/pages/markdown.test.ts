import { describe, expect, it } from 'vitest';
import { renderMarkdown } from './markdown.js';

const render = (text) => renderMarkdown(text, '/acme/widgets').source.trim();

describe('renderMarkdown', () => {
  it('keeps what GitHub keeps', () => {
    expect(render('| a | b |\n|:-|-:|\n| x\\|y | 1 |')).toContain(
      '<td align="left">x|y</td>\n<td align="right">1</td>',
    );
    expect(render('<details><summary>More</summary>\n\n<sub>`a<b`</sub>\n\n</details>')).toBe(
      '<details><summary>More</summary><p><sub><code>a&lt;b</code></sub></p>\n</details>',
    );
    expect(render('one\ntwo')).toBe('<p>one<br />two</p>');
    expect(render('> [!WARNING]\n> Noisy')).toContain('<blockquote class="alert warning">');
  });

  it('hides comments and unknown tags, and shows a script as text', () => {
    expect(render('a<!-- marker -->b List<T>')).toBe('<p>ab List</p>');
    expect(render('<script>alert(1)</script>')).toBe('&lt;script&gt;alert(1)&lt;/script&gt;');
  });

  it('drops what could run, post or restyle', () => {
    expect(render('[x](javascript:alert(1))')).toBe('<p><a>x</a></p>');
    expect(render('<div id="comment-box" class="mention" style="top:0" onclick="x()">a</div>')).toBe('<div>a</div>');
    expect(render('<form action="/x"><input type="submit" name="as"></form>')).toBe(
      '<input type="checkbox" disabled />',
    );
  });

  it('marks mentions and references, but not in code, links or addresses', () => {
    const sha = 'abcdef0'.padEnd(40, '1');
    expect(render(`@maintainer #12 ${sha}`)).toBe(
      '<p><span class="mention">@maintainer</span> <a href="/acme/widgets/issues/12">#12</a> ' +
        `<a href="/acme/widgets/commit/${sha}"><code>abcdef0</code></a></p>`,
    );
    expect(render('acme/other#3')).toBe('<p><a href="/acme/other/issues/3">acme/other#3</a></p>');
    expect(render('`@a #1` [@b #2](/x "@c") d@e @\u200bf')).not.toMatch(/mention|issues/);
  });

  it('shows as plain text what is nested too deeply to parse', () => {
    expect(render(`${'>'.repeat(20_000)} <b>`)).toMatch(/^<pre>.*&#60;b&#62;<\/pre>$/);
  });
});
