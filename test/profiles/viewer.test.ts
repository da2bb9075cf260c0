import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { differentialGraph } from '../../packages/profile/src/flame-graph.js';
import { recordingOf } from '../../packages/profile/src/recording.js';
import { chromiumPath } from '../support/services.js';

const HOSTILE = '</script><img src=x onerror="document.title=1"><!--';
const frameOf = (name) => ({ name, file: 'a.js' });
function side(label, counts) {
  const samples = Object.entries(counts).flatMap(([name, count]) =>
    Array(count).fill({ atNs: 0, frames: ['main', name].map(frameOf) }),
  );
  return { label, recordings: [recordingOf(samples, samples.length)] };
}

test.skipIf(!chromiumPath)(
  'a graph works by keyboard in a frame with an opaque origin, and names stay text',
  async () => {
    const [base, head] = [
      side('main', { gone: 20, [HOSTILE]: 30, slow: 10 }),
      side(HOSTILE, { [HOSTILE]: 30, slow: 90 }),
    ];
    const browser = await chromium.launch({ executablePath: chromiumPath });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const complaints = [];
    page.on('pageerror', (error) => complaints.push(error)).on('console', (message) => complaints.push(message.text()));
    await page.setContent('<iframe sandbox="allow-scripts" width="900" height="500"></iframe>');
    const html = differentialGraph(HOSTILE, base, head, ['slow', 'gone'].map(frameOf));
    await page.locator('iframe').evaluate((frame, text) => frame.setAttribute('srcdoc', text), html);
    const graph = page.frameLocator('iframe');
    const calls = graph.getByRole('treeitem');
    const coloursOf = () => calls.evaluateAll((all) => all.map((one) => getComputedStyle(one).backgroundColor));

    await calls.first().focus();
    expect(await calls.allTextContents()).toEqual([
      'One operation',
      'main',
      HOSTILE,
      'gone −20\u00a0ns',
      'slow +80\u00a0ns',
    ]);
    expect(await graph.locator('img').count()).toBe(0);
    const light = await coloursOf();
    expect([new Set(light.slice(0, 3)).size, new Set(light).size]).toEqual([1, 3]);
    await page.emulateMedia({ colorScheme: 'dark' });
    await expect.poll(coloursOf, { timeout: 20_000 }).not.toEqual(light);

    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowLeft', 'Enter']) await page.keyboard.press(key);
    expect(await calls.allTextContents()).toEqual(['One operation', 'main', 'gone −20\u00a0ns']);
    for (const key of ['Escape', '/', 'S', 'l', 'o']) await page.keyboard.press(key);
    expect(await graph.locator('.match').allTextContents()).toEqual(['slow +80\u00a0ns']);
    expect(await graph.locator('#matches').textContent()).toMatch(/10\sns → 90\sns/);
    await page.keyboard.press('Enter');
    expect(await calls.count()).toBe(3);
    await graph.getByRole('button', { name: 'Reset zoom' }).click();
    expect(await calls.count()).toBe(5);
    expect(complaints).toEqual([]);
  },
);
