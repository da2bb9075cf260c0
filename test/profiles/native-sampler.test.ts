import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { nativeSampler, SAMPLER_FILES } from '../../packages/harnesses/src/common/native/sampler.js';
import { samplingCommand } from '../../packages/profile/src/launching/perf.js';

const hasPerf = spawnSync('perf', ['stat', '--event', 'task-clock:u', 'true']).status === 0;

test.for([
  ['signals', '-pie'],
  ['signals', '-no-pie'],
  ['perf', '-no-pie'],
])('%s names inlined functions with %s, and leaves sleeps and the status alone', async ([name, linking], { skip }) => {
  skip(name === 'perf' && !hasPerf);
  const folder = `${mkdtempSync(join(tmpdir(), 'native stacks '))}/`;
  onTestFinished(() => rmSync(folder, { recursive: true }));
  execFileSync('cc', ['-O2', '-g1', linking, '-o', `${folder}hot`, join(import.meta.dirname, 'native/hot.c')]);

  const sampler = nativeSampler(name === 'perf', (frames) =>
    frames.filter(({ source }) => source.endsWith('hot.c')).map(({ name, file }) => ({ name, file })),
  );
  const { command } = sampler.wrap({ command: [`${folder}hot`], env: {} }, folder, dirname(SAMPLER_FILES['sampler.c']));
  const [program, ...args] =
    name === 'perf' ? samplingCommand({ path: folder }, { path: 'perf' }, 'dwarf', 1999, command) : command;
  expect(spawnSync(program, args, { encoding: 'utf8' })).toMatchObject({ status: 7, stdout: '' });

  const samples = await sampler.read({
    folder,
    readFirst: async (file) => readFileSync(folder + file),
    run: async (_, [shell, ...rest]) =>
      spawnSync(shell, rest, {
        stdio: ['ignore', 'ignore', 'ignore', 'ignore', 'pipe'],
        maxBuffer: 1e8,
      }).output[4].toString(),
  });
  const hot = samples.filter(({ frames }) => frames.map((frame) => frame.name).join(' ') === 'main outer inlined');
  expect(hot.length).toBeGreaterThan(Math.max(10, 0.7 * samples.length));
  expect(hot[0].frames[1]).toEqual({ name: 'outer', file: 'hot' });
});
