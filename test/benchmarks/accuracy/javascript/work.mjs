// The library that every method measures. A call repeats one unit of work `units` times. That is 100 on the base, so a
// head with 105 is truly 5% slower. More input would not be proportionally more work.
import { spawnSync } from 'node:child_process';
import { pbkdf2 } from 'node:crypto';
import { closeSync, existsSync, openSync, readFileSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

const require = createRequire(import.meta.url);
const unitsFile = new URL('units.txt', import.meta.url);
const units = existsSync(unitsFile) ? Number(readFileSync(unitsFile, 'utf8')) : 0;

function repeated(unit) {
  let state = 1;
  return () => {
    for (let done = 0; done < units; done++) state = unit(state);
    return state;
  };
}

function awaited(unit) {
  return async () => {
    let state = 1;
    for (let done = 0; done < units; done++) state = await unit(state);
    return state;
  };
}

const stir = (state) => Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
const WORDS = 'the quick brown fox jumps over 12 lazy dogs at 10:30 on 2024-02-29'.split(' ');

/** One cycle through 32 MiB, in an order that no prefetcher can follow. */
function chain() {
  const next = new Uint32Array(2 ** 23);
  for (let place = 0; place < next.length; place += 16)
    next[place] = (Math.imul(place, 1664525) + 16 * 63369) & (next.length - 16);
  return next;
}

/** Each makes the function that is timed. */
export const WORK = {
  // Too small to be repeated without changing what it is, so it is only ever compared with itself.
  tiny() {
    let state = 1;
    return () => {
      state = stir(stir(state)) | 1;
      return state & 0xffff;
    };
  },
  arithmetic: () => repeated((state) => (stir(stir(stir(state))) & 0xfffffff) | 1),
  allocation() {
    const kept = new Array(64);
    return repeated((state) => {
      kept[state & 63] = { id: state, tags: [state, state + 1], next: null };
      return (state + 1) & 0xffff;
    });
  },
  strings: () => repeated((state) => (state + WORDS.join('-').toUpperCase().split('O').length) & 0xffff),
  regex() {
    const text = WORDS.join(' ');
    return repeated((state) => (state + text.replace(/(\d{4})-(\d\d)-(\d\d)/g, '$3/$2/$1').length) & 0xffff);
  },
  json() {
    const text = JSON.stringify(WORDS.map((word, id) => ({ id, word, tags: ['a', 'b'] })));
    return repeated((state) => (state + JSON.parse(text).length) & 0xffff);
  },
  async: () => awaited(async (state) => (await Promise.resolve(state)) + 1),
  memory() {
    const next = chain();
    return repeated((state) => {
      let place = state & -16;
      for (let step = 0; step < 20; step++) place = next[place];
      return place;
    });
  },
  threads() {
    const derive = promisify(pbkdf2);
    return awaited(
      async () => (await Promise.all(['a', 'b'].map((salt) => derive('key', salt, 20, 32, 'sha256')))).length,
    );
  },
  files() {
    const [path, block] = [join(tmpdir(), `block-${process.pid}`), Buffer.alloc(4096)];
    closeSync(openSync(path, 'w'));
    process.on('exit', () => require('node:fs').rmSync(path));
    return repeated(() => {
      const file = openSync(path, 'r+');
      const bytes = writeSync(file, block, 0, block.length, 0) + readSync(file, block, 0, block.length, 0);
      closeSync(file);
      return bytes;
    });
  },
  // Each unit starts one process.
  processes: () => () => spawnSync('sh', ['-c', `i=0; while [ $i -lt ${units} ]; do (:); i=$((i + 1)); done`]).status,
  semver() {
    const { satisfies } = require('semver');
    return repeated((state) => (state + Number(satisfies('1.2.3-beta.4', '>=1.2.0-0 <2 || ^3'))) & 0xffff);
  },
  yaml() {
    const { parse } = require('yaml');
    return repeated((state) => (state + parse('name: a\ntags: [b, c]\n').tags.length) & 0xffff);
  },
};
