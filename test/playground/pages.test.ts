import { createServer, request } from 'node:http';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { chromiumPath } from '../support/services.js';
import { setScene } from './scene.js';

const as = 'maintainer';

/** Unlike fetch, this may set Host and Origin. */
function post(url, headers, form) {
  return new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/x-www-form-urlencoded', ...headers } };
    request(url, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(String(new URLSearchParams(form)));
  });
}

describe('the comment form', () => {
  it("takes posts only from the playground's own pages, under its own name", async () => {
    const { playground, openPull } = await setScene();
    const pull = await openPull();
    const send = (headers) => post(`${pull.url}/comments`, headers, { as, body: '@perfbot' });
    const foreign = `elsewhere.invalid:${new URL(playground.url).port}`;

    expect(await send({})).toBe(403);
    expect(await send({ origin: 'null' })).toBe(403);
    expect(await send({ origin: `http://${foreign}` })).toBe(403);
    expect(await send({ origin: `http://${foreign}`, host: foreign })).toBe(403);
    expect(pull.comments()).toEqual([]);
    expect(await send({ origin: playground.url })).toBe(303);
    expect(pull.comments()).toHaveLength(1);
  });
});

describe.skipIf(!chromiumPath)('the pages in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath });
  });
  afterAll(() => browser?.close());

  async function visit(url, options = {}) {
    const page = await browser.newPage(options);
    onTestFinished(() => page.close());
    await page.goto(url);
    return page;
  }

  it('take a comment by keyboard, and show the reaction, the reply and its edits without a reload', async () => {
    const { playground, api, hooks, openPull } = await setScene();
    const pull = await openPull('faster', { body: 'Much **faster**', suggestedComment: '@perfbot -x64' });
    const page = await visit(playground.url);
    await page.getByRole('link', { name: 'Sum faster' }).click();
    await page.waitForLoadState();
    await page.evaluate('window.sameVisit = true');

    expect(await page.locator('.post strong').textContent()).toBe('faster');
    expect(await page.locator('.diff .added td').allTextContents()).toEqual(['', '1', "+export const sum = 'faster';"]);
    const box = page.getByLabel('Add a comment');
    await box.press('Control+Enter');
    const { payload } = await playground.waitFor(() => hooks.find(({ name }) => name === 'issue_comment.created'));
    expect(payload).toMatchObject({ comment: { body: '@perfbot -x64' }, sender: { login: as } });
    await expect.poll(() => box.inputValue(), { timeout: 30_000 }).toBe('');
    await box.fill('Half written');

    await api(`POST /issues/comments/${payload.comment.id}/reactions`, { content: 'eyes' });
    await page.getByRole('img', { name: 'perfbot[bot] reacted with eyes' }).waitFor();
    const reply = (cell) =>
      `| Name | Ratio |\n|:-|-:|\n| sum | ${cell} |\n\n<details><summary>Machine</summary>\n\nx64\n</details>`;
    const { id } = await api('POST /issues/1/comments', { body: reply('soon') });
    await page.getByText('Machine').click();
    await api(`PATCH /issues/comments/${id}`, { body: reply('0.50') });
    const cell = page.getByRole('cell', { name: '0.50' });
    expect(await cell.evaluate((element) => getComputedStyle(element).textAlign)).toMatch(/right/);
    expect(await page.getByText('x64', { exact: true }).isVisible()).toBe(true);

    await api(`DELETE /issues/comments/${id}`);
    await cell.waitFor({ state: 'detached' });
    await pull.merge({ as });
    await page.getByText('Merged', { exact: true }).waitFor();
    expect([await box.inputValue(), await page.evaluate('window.sameVisit')]).toEqual(['Half written', true]);

    await playground.close();
    await page.getByText('Not connected').waitFor();
  });

  it.each([true, false])('say why a comment is refused and keep its text (scripts: %s)', async (javaScriptEnabled) => {
    const { repo } = await setScene();
    const issue = await repo.openIssue({ as, title: 'Heated' });
    await issue.lock({ as });
    const page = await visit(issue.url, { javaScriptEnabled });
    const submit = async (login) => {
      await page.getByLabel('Comment as').selectOption(login);
      await page.getByRole('button', { name: 'Comment' }).click();
    };

    await page.getByLabel('Add a comment').fill('Let me in');
    await submit('stranger');
    await page.getByText('issue is locked').waitFor();
    await submit(as);
    await page.locator('.post', { hasText: 'Let me in' }).waitFor();
    expect(issue.comments()).toMatchObject([{ author: as, body: 'Let me in' }]);
  });

  it('show a check run as it goes, on the pull request and the commit, with a button that works', async () => {
    const { repo, api, hooks, openPull } = await setScene();
    const pull = await openPull();
    const page = await visit(pull.url);
    const box = page.getByLabel('Add a comment');
    const { id } = await api('POST /check-runs', { name: '<i>size</i>', head_sha: pull.headSha });
    await page.getByRole('img', { name: 'queued' }).waitFor();
    const output = { title: '1 worse', summary: '**Larger**' };
    const actions = [{ label: 'Re-run', description: 'Again', identifier: 'rerun' }];
    await api('PATCH /check-runs/{id}', { id, conclusion: 'failure', output, actions });

    for (const [index, url] of [pull.url, `${repo.url}/commit/${pull.headSha}`].entries()) {
      if (index > 0) await page.goto(url);
      await page.getByText('<i>size</i> 1 worse').click();
      expect(await page.locator('.check strong').innerText()).toBe('Larger');
      if (index === 0) await box.fill('Half written');
      await page.getByRole('button', { name: 'Re-run' }).click();
      await page.waitForURL(`${url}#checks`);
      await expect
        .poll(() => hooks.filter(({ name }) => name === 'check_run.requested_action'), { timeout: 20_000 })
        .toHaveLength(index + 1);
      if (index === 0) expect(await box.inputValue()).toBe('Half written');
    }

    // An edit leaves the fold open, and its wide block where the reader has scrolled it.
    const wide = (word) => ({ id, output: { title: '1 worse', summary: `\`\`\`\n${word.repeat(200)}\n\`\`\`` } });
    await api('PATCH /check-runs/{id}', wide('old '));
    await page.locator('.check pre').evaluate((block) => block.scrollTo(300, 0));
    await api('PATCH /check-runs/{id}', wide('new '));
    expect(await page.locator('.check pre', { hasText: 'new' }).evaluate((block) => block.scrollLeft)).toBe(300);
    await page.goto(pull.url);
    expect(await box.inputValue()).toBe('Half written');
  });

  it('leave markup inert wherever a user can put it', async () => {
    const { playground, repo } = await setScene();
    const markup = '"></textarea></title><img src=x onerror=window.ran=1><script>window.ran=1</script>';
    const branch = '<img/src=x/onerror=window.ran=1>';
    const sha = await repo.commit({ as, branch, message: `${markup}\n\n${markup}`, files: { [markup]: markup } });
    const pull = await repo.openPull({ as, head: branch, title: markup, suggestedComment: markup });
    await pull.reviewComment({ as, body: `<li><div><li></div></div></section></article>${markup.slice(2)} Inside` });

    for (const url of [playground.url, `${repo.url}/commit/${sha}`, `${repo.url}/compare/main...${sha}`, pull.url]) {
      // Without the content security policy, so that the escaping alone is on trial.
      const page = await visit(url, { bypassCSP: true });
      expect(await page.locator('main').textContent()).toContain(markup);
      expect(await page.locator('[onerror], main script').count()).toBe(0);
      expect(await page.evaluate('window.ran')).toBeUndefined();
    }
    const page = await visit(pull.url);
    expect(await page.getByLabel('Add a comment').inputValue()).toBe(markup);
    expect(await page.locator('.post .markdown').last().textContent()).toContain('Inside');
  });

  it("refuse a form that another site's page sends", async () => {
    const { openPull } = await setScene();
    const pull = await openPull();
    const other = createServer((_request, response) =>
      response.setHeader('content-type', 'text/html').end(`<form method="post" action="${pull.url}/comments">
        <input name="as" value="${as}"><input name="body" value="@perfbot"><button>Send</button></form>`),
    );
    await new Promise((resolve) => other.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void other.close());

    const page = await visit(`http://127.0.0.1:${other.address().port}/`);
    await page.getByRole('button').click();
    await page.getByText("only from the playground's own pages").waitFor();
    expect(pull.comments()).toEqual([]);
  });

  it('fit a phone, and lead somewhere from each link', async () => {
    const { repo, api, openPull } = await setScene();
    const pull = await openPull(`long-${'branch'.repeat(20)}`);
    const wide = `| ${'Column | '.repeat(12)}\n|${'-|'.repeat(12)}\n\n\`\`\`\n${'code'.repeat(80)}\n\`\`\`\n${'word'.repeat(80)}`;
    await api('POST /issues/1/comments', { body: `${wide} #1 ${pull.headSha}` });
    const row = `| \`${'name_'.repeat(12)}\` | 2.83 µs | 45.70 µs | 16.14 (15.93–16.34) | slower |`;
    await api('POST /issues/1/comments', {
      body: `| Benchmark | main | PR | Ratio | Verdict |\n|-|-:|-:|-:|-|\n${row}`,
    });
    const page = await visit(pull.url, { viewport: { width: 360, height: 700 } });

    const result = page.locator('table', { hasText: 'Verdict' });
    expect(await result.evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    const links = await page.getByRole('link').evaluateAll((all) => all.map(({ href }) => href));
    for (const link of [...links, `${pull.url}/files`]) expect([link, (await fetch(link)).status]).toEqual([link, 200]);
    for (const path of ['pull/9', 'commit/missing', 'wiki'])
      expect((await fetch(`${repo.url}/${path}`)).status).toBe(404);
  });
});
