// The search for a batch, on simulated times.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch, writeFiles } from '../pipeline/scene.js';
import { hasGo } from './scene.js';

const SOURCE = readFileSync(new URL('../../packages/harnesses/src/go/runner/batch.go', import.meta.url), 'utf8');
const MAIN = `package main

import "time"

func main() {
	for _, perCall := range []time.Duration{0, time.Millisecond} {
		calls := 0
		println(perfbotBatch(time.Millisecond, func(count int) time.Duration {
			took := time.Millisecond + time.Duration(count-1)*perCall
			if calls++; calls > 1 {
				return 2 * took
			}
			return took
		}))
	}
}`;

test.skipIf(!hasGo)('a machine that slows to half its speed is not taken for work that grows with b.N', () => {
  const cwd = writeFiles(scratch(), { 'batch.go': SOURCE.replace('package testing', 'package main'), 'main.go': MAIN });
  const printed = execFileSync('sh', ['-c', 'go run batch.go main.go 2>&1'], { cwd, encoding: 'utf8' });
  expect(printed.trim().split('\n').map(Number)).toEqual([1e9, 1]);
});
