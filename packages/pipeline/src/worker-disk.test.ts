import { expect, test } from 'vitest';
import { PIPELINE_DEFAULTS } from './settings.js';
import { WorkerDisk } from './worker-disk.js';

const jobDirOf = (owner) => new WorkerDisk('/Users/runner/work/_temp/perfbot', { ...PIPELINE_DEFAULTS, owner }).jobDir;

test("a program's socket in its temporary folder fits in the 103 bytes that macOS allows", () => {
  // As Python's multiprocessing names it, in an install.
  const socket = `${jobDirOf('one')}/install-12345678/home/pymp-12345678/listener-12345678`;
  expect(socket.length).toBeLessThanOrEqual(103);
  expect(jobDirOf('one')).not.toBe(jobDirOf('two'));
});
