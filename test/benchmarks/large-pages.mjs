// How soon Chromium shows a history of a million points, and the end of a 100 MB log. Each load has an empty cache.
//   node test/benchmarks/large-pages.mjs
import { execSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '@perfbot/stats';
import { chromium } from 'playwright-core';
import { as, withInstallation } from './installation.mjs';

const LOADS = 5;
const POINTS = 1_000_000;
const CONFIG = 'suites: { size: { on: { push: true }, benchmarks: { name: all, size: notes.txt } } }';

function historyOf(count) {
  const commits = Array.from({ length: POINTS / count }, (_, at) => ({ commit: `build-${at}`, title: '', at: null }));
  const series = Array.from({ length: count }, (_, index) => ({
    ...{ suite: 'micro', machine: ['linux_x64', 'linux_arm64'][index % 2], benchmark: `case ${index >> 1}` },
    ...{ metric: 'time', unit: 'ns', direction: 'smaller' },
    values: commits.map((_, at) => (at < commits.length - 100 ? 100 : 120) + 3 * Math.random()),
  }));
  return { branch: 'main', commits, series };
}

const browser = await chromium.launch({ executablePath: execSync('command -v chromium', { encoding: 'utf8' }).trim() });
const table = {};

/** `before` leads up to what is timed. */
async function time(name, act, before = async () => {}) {
  const seconds = [];
  while (seconds.length < LOADS) {
    const page = await browser.newPage();
    await before(page);
    const start = performance.now();
    await act(page);
    seconds.push((performance.now() - start) / 1000);
    await page.close();
  }
  table[name] = {
    'median, s': Number(median(seconds).toFixed(2)),
    'slowest, s': Number(Math.max(...seconds).toFixed(2)),
  };
  if (median(seconds) >= 1) process.exitCode = 1;
}

const shown = (page, selector, text) =>
  page.waitForFunction(([one, part]) => document.querySelector(one)?.textContent.includes(part), [selector, text]);

await withInstallation(null, async ({ server, serverDir, store, createRepository, atRest }) => {
  for (const count of [1000, 2]) {
    const repository = await createRepository(`series-${count}`, { '.github/perfbot.yml': CONFIG, 'notes.txt': '1' });
    await repository.commit({ as, files: { 'notes.txt': '2' } });
    await atRest();
    store.importHistory(repository.id, historyOf(count));
    const shape = `${count.toLocaleString('en')} series of ${(POINTS / count).toLocaleString('en')} points`;
    const open = async (page) => {
      await page.goto(`${server.url}/repos/acme/series-${count}/history`);
      await shown(page, '.extent', ' of ');
    };
    const zoomOut = async (page) => {
      await page.getByLabel('All commits').first().click();
      await page.waitForFunction(() => !document.querySelector('.extent').textContent.includes(' of '));
    };
    await time(`History, ${shape}`, open);
    await time(`All commits, ${shape}`, zoomOut, open);
  }

  const line = 'Compiling one more of the very many files that this build has.\n';
  appendFileSync(join(serverDir, 'jobs/1/log-1.txt'), `${line.repeat(100e6 / line.length)}The last line\n`);
  await time('Run, with a 100 MB log', async (page) => {
    await page.goto(`${server.url}/runs/${store.runs.get(1).link}`);
    await shown(page, '[aria-label=Log]', 'The last line');
  });
}).finally(() => browser.close());
console.table(table);
