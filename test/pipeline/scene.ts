// Real git repositories and a real pipeline, in folders that vanish after each test.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createPipeline } from '@perfbot/pipeline';
import { onTestFinished } from 'vitest';
import { testPipelineSettings } from '../support/services.js';

export function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export function git(dir, ...args) {
  const identity = ['-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.invalid'];
  const options = { cwd: dir, encoding: 'utf8', stdio: 'pipe' };
  return execFileSync(
    'git',
    [...identity, '-c', 'protocol.file.allow=always', '-c', 'maintenance.auto=false', ...args],
    options,
  ).trim();
}

/** An object is written as JSON. */
export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    if (content === null) rmSync(join(dir, name));
    else writeFileSync(join(dir, name), isRaw ? content : JSON.stringify(content));
  }
  return dir;
}

/** One commit for each set of files, each on top of the last. Null deletes a file. */
export function repository(...changes) {
  const dir = scratch();
  git(dir, 'init', '-q', '--template=', '-b', 'main');
  const commits = changes.map((files) => {
    writeFiles(dir, files);
    git(dir, 'add', '-Af');
    git(dir, 'commit', '-q', '--allow-empty', '-m', 'Change');
    return readFileSync(join(dir, '.git/refs/heads/main'), 'utf8').trim();
  });
  return { dir, commits };
}

/** Unless `limits` gives it time, each benchmark gets the fewest launches. */
export async function pipelineIn(sandbox, { limits, ...overrides } = {}) {
  const defaults = testPipelineSettings(scratch(), sandbox);
  const settings = { ...defaults, ...overrides, limits: { ...defaults.limits, benchmarkSeconds: 0.1, ...limits } };
  const pipeline = await createPipeline(settings);

  async function run({ dir, commits }, code, { language = 'javascript', request, ...job } = {}) {
    const labels = commits.length === 1 ? ['PR'] : ['main', 'PR', 'later'];
    let log = '';
    const outcome = await pipeline.run({
      source: { id: dir, url: dir },
      request: {
        sides: commits.map((commit, index) => ({ commit, label: labels[index] })),
        snippet: { language, code },
        suite: null,
        filters: [],
        env: {},
        precise: false,
        harnessArguments: [],
        config: null,
        ...request,
      },
      signal: new AbortController().signal,
      onProgress: () => {},
      onLog: (text) => {
        log += text;
      },
      ...job,
    });
    const rows = Object.fromEntries(outcome.report.comparisons[0].results.map((row) => [row.name, row]));
    return { ...outcome, ...outcome.report, rows, log };
  }
  return { run, settings, recover: pipeline.recover };
}

export async function runOnce(...args) {
  return (await pipelineIn('process')).run(...args);
}

/** For a test that needs only the benchmarks' names, which come as `planned`. */
export const LIST = { onlyLists: true };

export const labelsOf = (failure) => failure.sides.map(({ label }) => label);
