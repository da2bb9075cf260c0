// Work that misleads a simple timer. The one commit has `light` in load.txt, and the other `heavy`.
import { pbkdf2, pbkdf2Sync } from 'node:crypto';
import { fsyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';

const isHeavy = readFileSync(new URL('load.txt', import.meta.url), 'utf8') === 'heavy';

function mix(rounds) {
  let state = 1;
  for (let round = 0; round < rounds; round++) state = Math.imul(state ^ round, 16777619);
  return state;
}

/** Each makes the function that is timed. */
export const WORK = {
  plain: () => () => mix(2000),
  stall() {
    let calls = 0;
    return () => mix(2000) + (isHeavy && ++calls % 5000 === 0 ? mix(2000 * 1000) : 0);
  },
  // Both make the same objects, but the heavy side keeps them for long enough that the collector must move them.
  garbage() {
    const kept = new Array(isHeavy ? 2 ** 17 : 16).fill(null);
    let calls = 0;
    return () => {
      kept[calls++ % kept.length] = [calls, mix(200)];
    };
  },
  offloaded() {
    const key = ['key', 'salt', 1000, 32, 'sha256'];
    return () => [pbkdf2Sync(...key), isHeavy ? pbkdf2(...key, () => {}) : pbkdf2Sync(...key)];
  },
  sleep() {
    const cell = new Int32Array(new SharedArrayBuffer(4));
    return () => Atomics.wait(cell, 0, 0, isHeavy ? 3 : 2);
  },
  flush() {
    const file = openSync(join(tmpdir(), `flushed-${process.pid}`), 'w');
    return () => mix(200_000) + writeSync(file, 'text', 0) + (isHeavy && fsyncSync(file));
  },
  spinning() {
    if (isHeavy) new Worker('for (;;);', { eval: true }).unref();
    return () => mix(2000);
  },
  humps() {
    const rounds = Math.random() < 0.5 ? 2000 : 2600;
    return () => mix(rounds);
  },
  warming() {
    let calls = 0;
    return () => mix(2000 + 2e7 / Math.sqrt(++calls));
  },
  slowing() {
    let calls = 0;
    return () => mix(2000 + calls++);
  },
};
