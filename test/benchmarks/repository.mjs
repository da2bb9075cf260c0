// What the benchmarks here share: a throwaway repository, and the built `perfbot run` on it.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const temporary = [];
process.on('exit', () => {
  for (const dir of temporary) rmSync(dir, { recursive: true, force: true });
});

/** It is removed when this process ends. */
export function temporaryFolder() {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-bench-'));
  temporary.push(dir);
  return dir;
}

export function git(dir, ...args) {
  const identity = ['-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.invalid'];
  return execFileSync('git', [...identity, ...args], { cwd: dir, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Commits all that is in the folder, and these files, and returns the commit. */
export function commit(dir, files = {}) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  git(dir, 'init');
  git(dir, 'add', '--all', '--force');
  git(dir, 'commit', '--allow-empty', '--message', 'Change');
  return git(dir, 'rev-parse', 'HEAD');
}

const cache = temporaryFolder();

/** The report of `perfbot run`, with its rows and the seconds that the whole command took. */
export function perfbotRun(dir, args, env = {}) {
  const start = performance.now();
  const { stdout, stderr, status } = spawnSync(
    process.execPath,
    [inProject('apps/cli/bin/perfbot.js'), 'run', '--json', ...args],
    {
      cwd: dir,
      encoding: 'utf8',
      env: { ...process.env, PERFBOT_CACHE_DIR: cache, ...env },
      maxBuffer: 2 ** 28,
    },
  );
  if (status !== 0) throw new Error(`perfbot run failed:\n${stderr}\n${stdout.slice(0, 4000)}`);
  const report = JSON.parse(stdout);
  return { report, rows: report.comparisons[0].results, seconds: (performance.now() - start) / 1000 };
}
