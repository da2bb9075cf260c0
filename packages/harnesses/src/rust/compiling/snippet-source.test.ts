import { expect, test } from 'vitest';
import { snippetSource } from './snippet-source.js';

const mainOf = (code) => /fn main\(\) \{(.*)/.exec(snippetSource(code, null).slice(code.length))?.[1];

test('calls each function that takes a Criterion, but no helper and no comment', () => {
  const code = `fn a(c: &mut Criterion) { shared(c); }
    pub fn b(\n  criterion: &mut criterion::Criterion,\n) { b.iter(|| lib::a(x)); }
    fn shared(c: &mut Criterion) {}
    // fn off(c: &mut Criterion) {}`;
  expect(mainOf(code).match(/\w+(?=\(c\))/g)).toEqual(['a', 'b']);
});

test("keeps the snippet's own groups and main", () => {
  const groups = 'criterion_group!(one, a);\ncriterion_group! { name = two; config = quick(); targets = b }';
  expect(mainOf(groups)).toBe(' one(); two(); }');
  expect(mainOf(`${groups}\ncriterion_main!(one);`)).toBeUndefined();
});
