import { spawn } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { inject, onTestFinished } from 'vitest';
import { scratch, writeFiles } from '../pipeline/scene.js';

/** The distribution's has old releases. `npm run verify` installs newer ones, with many plug-ins. */
export const OLD_PYTHON = '/usr/bin/python3';
export const NEW_HOME = process.env.PERFBOT_TEST_PYTHON;
export const hasPytest = existsSync('/usr/lib/python3/dist-packages/pytest_benchmark');

/** A copy, so that no bytecode is left in the package. */
function runner() {
  const copy = join(inject('sharedCache'), `python-runner-${process.pid}`);
  if (!existsSync(copy))
    cpSync(new URL('../../packages/harnesses/dist/python/runner', import.meta.url), copy, { recursive: true });
  return join(copy, 'main.py');
}

/** Lists one file of a new folder, and then launches the runner for it. */
export async function openFile(python, files, path, env = {}) {
  const [cwd, temporary] = [writeFiles(scratch(), files), scratch()];
  const listed = [];
  /** With the settings that the list has for the benchmark of this name, and then those of any other side. */
  async function launch(name, ...others) {
    const settings = listed.filter((one) => one.name === name).map((one) => one.settings);
    const child = spawn(python, [runner(), path, join(temporary, 'plan.json')], {
      cwd,
      env: {
        PATH: '/usr/bin:/bin',
        TMPDIR: temporary,
        PERFBOT_SETTINGS: JSON.stringify([...settings, ...others]),
        ...env,
      },
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    });
    onTestFinished(() => void child.kill());
    let printed = '';
    child.stderr.on('data', (text) => {
      printed += text;
    });
    const lines = createInterface(child.stdio[4])[Symbol.asyncIterator]();
    async function ask(request) {
      if (request) child.stdio[3].write(`${JSON.stringify(request)}\n`);
      const { value } = await lines.next();
      if (!value) throw new Error(`The runner ended. ${printed}`);
      return JSON.parse(value);
    }
    const slice = (count) => ask({ type: 'slice', count, empty: false, readsAll: true });
    return { loaded: await ask(null), ask, slice, finish: () => ask({ type: 'finish', inspect: true }) };
  }
  const lister = await launch();
  listed.push(...(lister.loaded.benchmarks ?? []));
  const { warnings } = lister.loaded.type === 'loaded' ? await lister.finish() : {};

  return {
    cwd,
    ...lister.loaded,
    warnings,
    names: lister.loaded.benchmarks?.map(({ name }) => name),
    launch,
    call: async (name, ...others) => (await launch(name, ...others)).ask({ type: 'call', name }),
    /** The first answer that fails, or else the second of two slices. */
    async time(name, count = 3) {
      const { ask, slice, finish } = await launch(name);
      const answers = [];
      for (const step of [() => ask({ type: 'select', name }), () => slice(count), () => slice(count), finish]) {
        answers.push(await step());
        if (answers.at(-1).type === 'failed') return answers.at(-1);
      }
      return answers[2];
    },
  };
}
