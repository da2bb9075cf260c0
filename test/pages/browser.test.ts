import { readFile } from 'node:fs/promises';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { linkTo } from '../support/artifacts.js';
import { startConversation } from '../support/conversation.js';
import { sized, today, watchHistory } from '../support/history.js';
import { manualWorker } from '../support/manual-worker.js';
import { command, QUICK, waitingFor } from '../support/sample-library.js';
import { chromiumPath } from '../support/services.js';
import { CONFIG, sizeSuites } from '../support/size-suites.js';
import { commitAt, importHistory, MARKUP, pageOf, Visitor } from './scene.js';

const as = 'maintainer';
const PHONE = { viewport: { width: 340, height: 700 } };
const PATIENCE = { timeout: 90_000 };

describe.skipIf(!chromiumPath)('the pages in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath });
  });
  afterAll(() => browser?.close());

  /** The test fails on a dialog, an uncaught error, a breach of the policy, or a request to a third party. */
  async function openPage(talk, options = {}) {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(PATIENCE.timeout);
    const faults = [];
    const origins = [talk.server.url, talk.github.url];
    page.on('dialog', (dialog) => faults.push(`dialog ${dialog.message()}`) && dialog.dismiss());
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
    page.on('request', (request) => origins.includes(new URL(request.url()).origin) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    return page;
  }

  const textsOf = (locator) => expect.poll(() => locator.allInnerTexts(), PATIENCE);
  const overflowOf = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

  test('follow a private run from its comment through signing in and the live log to the zip, with markup inert', async () => {
    // Time for several launches of the profile, without which no counter could be called a change.
    const talk = await startConversation({ isPrivate: true, workers: [{ limits: { benchmarkSeconds: 5 } }] });
    const gate = talk.gate();
    const { pull } = await talk.openPull();
    const name = `work ${MARKUP}`;
    const code = `console.log(${JSON.stringify(`\x1b[31mbefore\x1b[0m ${MARKUP}`)});
${waitingFor(gate.file, "import { work } from 'widgets';")}
console.log('after the gate');
bench(${JSON.stringify(name)}, () => work());
bench('broken', () => { throw new Error(${JSON.stringify(MARKUP)}); });`;
    await pull.comment({ as, body: command('-profiler', code) });
    await talk.expectStatus(pull);

    const page = await openPage(talk);
    await page.goto(pull.url);
    await page.getByRole('link', { name: 'Run 1' }).click();
    await page.getByRole('button', { name: 'Continue as colleague' }).click();
    const log = page.getByRole('region', { name: 'Log' });
    await textsOf(log).toEqual([expect.stringContaining(`before ${MARKUP}`)]);
    expect(await log.innerText()).not.toContain('after the gate');
    expect(await page.locator('.steps [aria-current=step]').count()).toBe(1);
    await gate.open();
    await textsOf(log).toEqual([expect.stringContaining('after the gate')]);

    const result = await talk.expectComment(pull, '[Details]');
    const names = page.locator('.results tbody .name');
    await textsOf(names).toSatisfy((texts) => texts.length >= 2);
    await page.getByRole('button', { name: 'Benchmark' }).press('Enter');
    await textsOf(names).toSatisfy((texts) => texts[0] === 'broken' && texts.at(-1) === name);
    await page.getByRole('searchbox').fill('WORK time');
    await textsOf(names).toEqual([name]);
    const row = page.locator('.results tbody button');
    if ((await row.getAttribute('aria-expanded')) === 'false') await row.press('Enter');
    await textsOf(page.locator('.distribution bdi')).toEqual(['main', 'PR']);
    expect(await page.locator('.distribution .head circle').count()).toBeGreaterThan(0);

    // The page calls a counter's difference a change only where the comment does.
    const changes = page.getByRole('region', { name: 'Counts for each operation' }).locator('td:last-child');
    const counters = /For one operation.*?\n.*?\n(.*?)\n\n/s.exec(result.body)[1].split('\n');
    await textsOf(changes).toEqual(counters.map((line) => line.split('|').at(-2).trim()));
    await page.locator('iframe').scrollIntoViewIfNeeded();
    await page.frameLocator('iframe').getByRole('treeitem').first().waitFor();

    await page.locator('summary').click();
    expect(await page.getByRole('region', { name: 'Snippet' }).innerText()).toContain(`bench("${name}"`);
    expect(await page.locator('.notice.bad').innerText()).toContain(MARKUP);
    expect(await page.locator('main img, main script').count()).toBe(0);
    await page.setViewportSize(PHONE.viewport);
    expect(await overflowOf(page)).toBe(0);
    const cells = page.locator('.by-name, .by-ratio, .by-verdict, .numbers td');
    const edges = await cells.evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().right));
    expect(Math.max(...edges), 'nothing of a table is out of view').toBeLessThan(PHONE.viewport.width - 16);

    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download the zip').click()]);
    const zip = Buffer.from(await (await fetch(linkTo('artifacts.zip', result), talk.withToken())).arrayBuffer());
    expect([download.suggestedFilename(), String(zip.subarray(0, 2))]).toEqual(['perfbot-1.zip', 'PK']);
    expect((await readFile(await download.path())).equals(zip)).toBe(true);
  });

  test('hide a private repository until its reader signs in, and then lead from its chart to a commit', async () => {
    const talk = await startConversation({ isPrivate: true, workers: [] });
    const { pull } = await talk.openPull();
    await pull.comment({ as, body: command('', QUICK) });
    const runPage = pageOf((await talk.expectStatus(pull)).current());
    await importHistory(talk, talk.repository, { benchmark: MARKUP });
    const { url } = talk.server;
    const page = await openPage(talk);

    for (const [path, text] of [
      ['/', 'No repositories to show'],
      ['/queue', 'Another job'],
      ['/repos/acme/widgets/history', 'Not found'],
    ]) {
      await page.goto(url + path);
      await page.getByText(text).waitFor();
      expect(await page.locator('body').innerText()).not.toContain('widgets');
      expect(await page.content()).not.toContain(runPage.slice(-40));
    }
    await page.getByRole('link', { name: 'Sign in with GitHub' }).click();
    await page.getByRole('button', { name: 'Continue as colleague' }).click();

    const [plot, extent] = [page.getByRole('slider'), page.locator('.extent')];
    await textsOf(extent).toEqual(['300 of 1,500 commits']);
    await textsOf(page.locator('.chart h2')).toEqual([MARKUP]);
    await textsOf(page.locator('.readout button')).toEqual(['linux_arm64 153 ns', 'linux_x64 228 ns']);
    expect(await page.locator('.events').innerText()).toMatch(/\+5\d% worse 0000578 1400 <img/);
    expect(await page.locator('main img, main script').count()).toBe(0);
    await page.getByLabel('All commits').click();
    await textsOf(extent).toEqual(['1,500 commits']);

    const area = await page.locator('.u-over').boundingBox();
    await page.mouse.move(area.x + 0.2 * area.width, area.y + 50);
    await page.mouse.down();
    await page.mouse.move(area.x + 0.4 * area.width, area.y + 50, { steps: 3 });
    await page.mouse.up();
    await textsOf(extent).toEqual([expect.stringMatching(/^(29|30)\d of 1,500/)]);
    await page.locator('.u-over').click();
    await page.waitForURL(/\/acme\/widgets\/commit\/00001[bc]/);

    await page.goto(`${url}/repos/acme/widgets/history`);
    await plot.press('ArrowLeft');
    await expect.poll(() => plot.getAttribute('aria-valuetext')).toContain(' 1498 ');
    await plot.press('Enter');
    await page.waitForURL(`${talk.repository.url}/commit/${commitAt(1498)}`);

    await page.goto(`${url}/queue`);
    expect(url + (await page.getByRole('link', { name: 'acme/widgets' }).getAttribute('href'))).toBe(
      `${runPage}?job=1`,
    );
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByText('No repositories to show').waitFor();
    await page.goto(`${runPage}?job=1`);
    await page.getByRole('button', { name: 'Continue as colleague' }).click();
    await textsOf(page.locator('.status h2')).toEqual(['Waiting: its workers are away']);
    expect(page.url()).toBe(`${runPage}?job=1`);

    // The open page notices that its session has ended.
    await page.context().clearCookies();
    await page.getByRole('button', { name: 'Continue as stranger' }).click();
    await page.getByText('and you may not').waitFor();
    expect(await page.content()).not.toContain('widgets');
  });

  test('keep a repository and its chart current, and show a push of a dozen commits as a step at its culprit', async () => {
    const config = sizeSuites({ size: { on: { push: true } } }, { history: { issues: true } });
    const talk = await startConversation({ files: { [CONFIG]: config, ...sized(100) } });
    const history = watchHistory(talk);
    const commits = await history.prepare(
      ...Array.from({ length: 13 }, (_, at) => ({ ...sized(at < 9 ? 100 : 200), n: `${at}` })),
    );
    await history.push(commits[0]);
    const [runs, chart] = [await openPage(talk), await openPage(talk, PHONE)];
    await runs.goto(`${talk.server.url}/repos/acme/widgets`);
    await chart.goto(`${runs.url()}/history`);
    await runs.getByText('None.').waitFor();
    await textsOf(chart.locator('.extent')).toEqual(['2 commits']);

    await history.push(commits[12]);
    const issue = await talk.expectIssue(talk.repository, `[Perf] Linux/${process.arch}: 1 Regression on ${today()}`);
    await runs.getByRole('link', { name: `Issue #${issue.number}` }).waitFor();
    await textsOf(chart.locator('.events')).toEqual([expect.stringContaining(commits[9].slice(0, 7))]);
    expect(await overflowOf(chart)).toBe(0);
    const points = new Map(history.points());
    expect([points.get(commits[8]), points.get(commits[9])]).toEqual([100, 200]);

    // The first half of the push has one point at most, however far it is zoomed into.
    const visitor = new Visitor(talk);
    const id = history.series()[0].id;
    const { series } = await visitor.api('getChart', { owner: 'acme', name: 'widgets', id, from: 2, to: 5 });
    expect(series[0].points.map(({ value }) => value)).toEqual([100, 100]);
    await chart.locator('.marker').click();
    await chart.waitForURL(`${talk.repository.url}/commit/${commits[9]}`);

    await talk.repository.commit({ as, files: sized(100) });
    await talk.expectComment(issue, 'Recovered');
    await runs.getByText('None.').waitFor();
  });

  test('hold the lines of a live log still until its reader is back at the end, and take back a time left', async () => {
    const talk = await startConversation({ workers: [] });
    const worker = manualWorker(talk, 'slow');
    await worker.register();
    const { pull } = await talk.openPull();
    await pull.comment({ as, body: command('', QUICK) });
    const status = await talk.expectStatus(pull);
    await worker.claim(1);
    const progress = { step: 'measure', subject: 'work', done: 1, total: 2, secondsLeft: 1 };
    await worker.ask('/heartbeat', { isListening: true, job: { jobId: 1, attempt: 1, progress } });
    let [count, offset] = [0, 0];
    async function print(lines) {
      const text = Array.from({ length: lines }, () => `line ${++count} ${'.'.repeat(100)}\n`).join('');
      expect(await worker.status(`/jobs/1/1/log?offset=${offset}`, text)).toBeLessThan(300);
      offset += text.length;
    }

    const page = await openPage(talk);
    await page.goto(pageOf(status.current()));
    const log = page.getByRole('region', { name: 'Log' });
    const lineInView = () =>
      log.evaluate(
        (box) => box.textContent.split('\n').filter(Boolean)[Math.round(box.scrollTop / 19.2)].split(' ')[1],
      );
    await print(300);
    await log.getByText('line 300 ').waitFor();
    await log.evaluate((box) => box.scrollBy(0, -2000));
    await page.getByText('Paused').waitFor();
    const held = await lineInView();
    // Far more than the page keeps of a log that it follows.
    for (let piece = 0; piece < 8; piece++) await print(2000);
    await log.getByText('line 8000 ').waitFor();
    expect(await lineInView()).toBe(held);
    await page.getByRole('button', { name: 'End' }).click();
    await expect.poll(async () => Number(await lineInView()), PATIENCE).toBeGreaterThan(count - 30);
    await print(100);
    await expect.poll(async () => Number(await lineInView()), PATIENCE).toBeGreaterThan(count - 30);

    await textsOf(page.locator('.status p')).toEqual([expect.stringMatching(/taking longer than expected$/)]);
    await status.until(/1 of 2 done \| taking longer than expected \|/);
  });
});
