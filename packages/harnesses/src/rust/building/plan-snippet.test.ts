import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { planSnippet } from './plan-snippet.js';

function plan(texts, code) {
  const manifests = new Map(Object.entries(texts).map(([folder, text]) => [folder, parse(text)]));
  const sources = new Set(Object.keys(texts).map((folder) => `${folder}/src/lib.rs`));
  const project = { manifests, sources, changed: new Set(), vendored: [], nightly: [] };
  const { invocation, library } = planSnippet(project, { request: { snippet: { code } }, config: {} });
  return { folder: invocation.folder, library, tools: manifests.get(invocation.folder)['dev-dependencies'] };
}

test('a snippet joins the first crate that it names, and gets the others and the criterion of its workspace', () => {
  const texts = {
    'crates/a': '[package]\nname = "a"\n[dev-dependencies]\ncriterion = "0.7"',
    'crates/b': '[package]\nname = "my-b"',
    'crates/c': '[package]\nname = "c"\n[lib]\nname = "sea"',
  };
  expect(plan(texts, 'use std::a::x; use my_b::f; sea::g(); v.a::<u8>()')).toEqual({
    folder: 'crates/b',
    library: 'my_b',
    tools: { c: { path: '../c' }, criterion: '0.7' },
  });
});

test('a repository with no package gets one', () => {
  expect(plan({}, '')).toMatchObject({ library: null, tools: { criterion: { version: expect.any(String) } } });
});
