import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BuildCache } from './build-cache.js';

function cacheOf(megabytes) {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-cache-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const entries = join(dir, 'builds');
  const cache = new BuildCache(entries, megabytes * 1e6);
  function store(key, size = 1) {
    mkdirSync(join(dir, key), { recursive: true });
    writeFileSync(join(dir, key, 'file'), randomBytes(size * 1e6));
    return cache.store(key, join(dir, key));
  }
  return { entries, store, restore: (key) => cache.restore(key, join(mkdtempSync(join(dir, 'job')), 'work')) };
}

test('the least recently used build makes room', async () => {
  const { entries, store, restore } = cacheOf(2.5);
  for (const [age, key] of ['a', 'b'].entries()) {
    await store(key);
    utimesSync(join(entries, key), age, age);
  }
  expect(await restore('a')).toBe(true);
  await store('c');
  expect(readdirSync(entries).sort()).toEqual(['a', 'c']);
});

test('a build larger than the cache evicts nothing', async () => {
  const { entries, store } = cacheOf(2.5);
  await store('a');
  expect(await store('huge', 3)).toBe(false);
  expect(readdirSync(entries)).toEqual(['a']);
});

test('a damaged entry is a miss, and can be stored again', async () => {
  const { entries, store, restore } = cacheOf(2.5);
  await store('a');
  rmSync(join(entries, 'a/tree'), { recursive: true });
  expect(await restore('a')).toBe(false);
  await store('a');
  expect(await restore('a')).toBe(true);
});
