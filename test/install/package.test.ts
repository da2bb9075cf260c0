// What can be told of the package without installing it. packages.mjs does install it.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { RELAY_FILES } from '@perfbot/build';
import { SLICING_HARNESSES, TIMER_FILES } from '@perfbot/harnesses';
import { GENERATOR_FILES } from '@perfbot/timing';
import semver from 'semver';
import { expect, test } from 'vitest';
import { readManual } from '../../apps/server/src/http/pages/manual.js';
import { workerArchive } from '../../apps/server/src/machines/worker-archive.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const manifestOf = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));

test("the package holds the whole manual and every file that goes into a sandbox, as a machine's archive does", async () => {
  const listing = execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], {
    cwd: ROOT,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const packed = JSON.parse(listing)[0].files.map(({ path }) => `${path}/`);
  const tools = [...SLICING_HARNESSES.map((harness) => harness.files()), TIMER_FILES, RELAY_FILES, GENERATOR_FILES]
    .flatMap(Object.values)
    .map((path) => relative(ROOT, path))
    .filter((path) => !path.includes('node_modules'));
  const archived = execFileSync('tar', ['-tzf', '-'], { input: await workerArchive(), encoding: 'utf8' }).split('\n');
  for (const paths of [packed, archived.map((path) => `${path}/`)])
    expect(tools.filter((tool) => !paths.some((path) => path.startsWith(`${tool}/`)))).toEqual([]);
  expect(packed).toEqual(expect.arrayContaining(['apps/server/assets/boot.mjs/', 'infra/machines/azure.sh/']));
  expect(packed).toEqual(expect.arrayContaining((await readManual()).map(({ path }) => `${path}/`)));
});

test('the package asks for just the libraries that its workspaces do', () => {
  const wanted = ['apps', 'packages']
    .flatMap((parent) => readdirSync(join(ROOT, parent)).map((name) => manifestOf(`${parent}/${name}`)))
    // Their libraries are bundled.
    .filter(({ name }) => name !== '@perfbot/web' && name !== '@perfbot/action')
    .flatMap(({ dependencies = {} }) => Object.entries(dependencies))
    .filter(([name]) => !name.startsWith('@perfbot/'));
  expect(new Set(Object.entries(manifestOf('.').dependencies).map(String))).toEqual(new Set(wanted.map(String)));
});

const locked = Object.entries(JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8')).packages);

test.each([semver.minVersion(manifestOf('.').engines.node).version, '20.20.0', '22.20.0', '24.10.0', '26.0.0'])(
  'every library accepts Node %s',
  (node) => {
    // The development tools need a late Node 20.
    const needed = locked.filter(([, { dev }]) => !dev || semver.gte(node, '20.19.0'));
    const refusing = needed.filter(([, { engines }]) => !semver.satisfies(node, engines?.node ?? '*'));
    expect(refusing.map(([path]) => path)).toEqual([]);
  },
);

test('no library is deprecated', () => {
  expect(locked.filter(([, { deprecated }]) => deprecated).map(([path]) => path)).toEqual([]);
});

test('every install script is turned down, so that npm neither runs it nor warns of it', () => {
  const scripted = locked.filter(([path, { hasInstallScript, os }]) => path && hasInstallScript && !os);
  const denials = scripted.map(([path]) => [path.split('node_modules/').at(-1), false]);
  expect(manifestOf('.').allowScripts).toMatchObject(Object.fromEntries(denials));
});
