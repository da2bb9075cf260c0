import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, ROOT, tokensOf } from './manual.js';

/** As GitHub makes them. */
const anchorsOf = (page) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function linksOf(page) {
  const links = [...tokensOf(page, 'link'), ...tokensOf(page, 'image')].filter(({ href }) => !/^\w+:/.test(href));
  return links.map(({ href }) => {
    const [path, anchor] = href.split('#');
    return { href, anchor, target: path ? join(dirname(page), path) : page };
  });
}

test('every link leads to a file, and to a heading in it', () => {
  const isSound = ({ target, anchor }) =>
    existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
  const broken = PAGES.flatMap((page) =>
    linksOf(page).flatMap((link) => (isSound(link) ? [] : `${page}: ${link.href}`)),
  );
  expect(broken).toEqual([]);
});

test('every page can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const page of reached) for (const { target } of linksOf(page)) if (PAGES.includes(target)) reached.add(target);
  expect([...reached].sort()).toEqual(PAGES.toSorted());
});
