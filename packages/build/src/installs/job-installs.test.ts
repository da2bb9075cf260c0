import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { expect, onTestFinished, test, vi } from 'vitest';
import { hasLinks } from '../../../../test/support/system.js';
import { BuildCache } from '../build-cache.js';
import { JobInstalls } from './job-installs.js';

const PACKAGES = { 'modules/a/index.js': 'a', 'modules/b/index.js': 'b', 'modules/c/index.js': 'c' };

function write(dir, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

const read = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true })
      .filter((path) => statSync(join(dir, path)).isFile())
      .map((path) => [path.replaceAll('\\', '/'), readFileSync(join(dir, path), 'utf8')]),
  );

function setScene({ keepsSpares = true, ...result } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'perfbot-installs-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = () => mkdtempSync(join(root, 'folder-'));
  const cache = new BuildCache(join(root, 'builds'), 1e9);
  const make = vi.fn(async (dir) => write(join(dir, 'work'), PACKAGES) && { isLocked: true, ...result });
  function startJob() {
    const installs = new JobInstalls(cache, folder(), keepsSpares);
    async function side(checkout = folder()) {
      return { checkout, installed: await installs.provide('key', checkout, { log() {} }, make) };
    }
    return { installs, side };
  }
  return { startJob, make, folder };
}

test.each([true, false])(
  'what a side does to its packages reaches no other side or job (spares: %s)',
  async (keepsSpares) => {
    const { startJob, make } = setScene({ keepsSpares });
    const { installs, side } = startJob();
    const { checkout } = await side();
    write(checkout, { 'modules/a/index.js': 'altered', 'modules/.cache/left': '', 'modules/c/added.js': '' });
    rmSync(join(checkout, 'modules/b'), { recursive: true });
    expect(read((await side()).checkout)).toEqual(PACKAGES);
    await installs.handBack();
    const next = startJob();
    for (let count = 0; count < 3; count++) expect(read((await next.side()).checkout)).toEqual(PACKAGES);
    expect(make).toHaveBeenCalledTimes(1);
  },
);

test.each([true, false])('the next job gets the very same files only with spares (%s)', async (keepsSpares) => {
  const { startJob } = setScene({ keepsSpares });
  const inode = ({ checkout }) => statSync(join(checkout, 'modules/a/index.js')).ino;
  const { installs, side } = startJob();
  const before = inode(await side());
  await installs.handBack();
  expect(inode(await startJob().side()) === before).toBe(keepsSpares);
});

test('a build is cached without its install, and comes back with all that it changed in it', async () => {
  const { startJob, folder } = setScene();
  const { installs, side } = startJob();
  const { checkout, installed } = await side();
  const own = { 'index.js': 'own', 'modules/a/index.js': 'patched', 'modules/c/made.js': 'made' };
  write(checkout, own);
  rmSync(join(checkout, 'modules/b'), { recursive: true });
  const built = read(checkout);
  let cached = { files: {}, lost: [] };
  await installs.without(checkout, async (lost) => {
    cached = { files: read(checkout), lost };
  });
  expect([cached.files, read(checkout)]).toEqual([own, built]);
  const again = write(folder(), cached.files);
  expect(await startJob().installs.restore(installed, cached.lost, again)).toBe(true);
  expect(read(again)).toEqual(built);
});

test.runIf(hasLinks)("a link in a checkout leads no install's file out of it", async () => {
  const { startJob, folder } = setScene();
  const [checkout, outside] = [folder(), folder()];
  symlinkSync(outside, join(checkout, 'modules'));
  await startJob().side(checkout);
  expect([existsSync(join(outside, 'a')), read(checkout)]).toEqual([false, PACKAGES]);
});

test.each([
  [{ isLocked: true }, 25, 1],
  [{ isLocked: false }, 23, 1],
  [{ isLocked: false }, 25, 2],
  [{ isForOneJob: true }, 0, 2],
])('with %j, two jobs that are %i hours apart install %i times', async (result, hours, times) => {
  const { startJob, make } = setScene(result);
  await startJob().side();
  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + hours * 3600_000);
  onTestFinished(() => now.mockRestore());
  const { side } = startJob();
  await side();
  await side();
  expect(make).toHaveBeenCalledTimes(times);
});

test.each([
  ['404 Not Found', 1],
  ['ECONNRESET', 2],
])('two sides try an install that fails with %s %i times', async (excerpt, times) => {
  const { startJob, make } = setScene();
  make.mockRejectedValue(new StepError('The install failed.', excerpt));
  const { side } = startJob();
  for (let count = 0; count < 2; count++) await expect(side()).rejects.toThrow('The install failed.');
  expect(make).toHaveBeenCalledTimes(times);
});
