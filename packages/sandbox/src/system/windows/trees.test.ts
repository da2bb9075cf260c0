// They use only Node's own calls, so they run on every system. Elsewhere, a junction is a link with an absolute path.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hasLinks } from '../../../../../test/support/system.js';
import { adoptLinks, bytesOfTree, copyTree, moveTree, removeTree } from './trees.js';

function sides() {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'perfbot-trees-')));
  onTestFinished(() => removeTree(root));
  const [base, head] = ['000', '001'].map((name) => join(root, 'jobs', 'a'.repeat(10), name, 'work'));
  for (const dir of [join(base, 'core'), join(base, 'node_modules'), join(head, '..')])
    mkdirSync(dir, { recursive: true });
  writeFileSync(join(base, 'core/side'), 'base');
  return { root, base, head };
}

test('a copy keeps its dates, and can be moved', async () => {
  const { root, base, head } = sides();
  utimesSync(join(base, 'core/side'), 1000, 1000);
  await copyTree(base, join(root, 'cache'));
  moveTree(join(root, 'cache'), head);
  expect(statSync(join(head, 'core/side')).mtimeMs).toBe(1_000_000);
  expect(await bytesOfTree(head)).toBe(4);
  expect(() => moveTree(base, head)).toThrow();
});

test.runIf(hasLinks)("a build that moves to the other side's folder takes its links along", async () => {
  const { root, base, head } = sides();
  mkdirSync(join(root, 'elsewhere'));
  for (const [name, target] of Object.entries({ core: join(base, 'core'), self: base, other: join(root, 'elsewhere') }))
    symlinkSync(target, join(base, 'node_modules', name), 'junction');
  await copyTree(base, head);
  writeFileSync(join(head, 'core/side'), 'head');
  const through = (path) => readFileSync(join(head, 'node_modules', path), 'utf8');
  expect(through('core/side')).toBe('base');

  await adoptLinks(head);
  expect([through('core/side'), through('self/core/side')]).toEqual(['head', 'head']);
  expect(realpathSync.native(join(head, 'node_modules/other'))).toBe(join(root, 'elsewhere'));
  expect(await bytesOfTree(join(head, 'core'))).toBe(4);
  await removeTree(head);
  expect([join(root, 'elsewhere'), join(base, 'core/side')].map((path) => existsSync(path))).toEqual([true, true]);
});
