import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const NEWER = /\.(toReversed|toSorted|toSpliced|with|groupBy|withResolvers|fromAsync|parentPath)\b|AbortSignal\.any/g;

test.each(['builder', 'runner'])('the %s, which runs on the Node of the job, needs none after 18', (folder) => {
  const root = join(import.meta.dirname, folder);
  const sources = readdirSync(root, { recursive: true }).filter((path) => /(?<!\.test)\.ts$/.test(path));
  expect(sources.length).toBeGreaterThan(10);
  const uses = (path) =>
    readFileSync(join(root, path), 'utf8')
      .match(NEWER)
      ?.map((name) => `${path}: ${name}`) ?? [];
  expect(sources.flatMap(uses)).toEqual([]);
});
