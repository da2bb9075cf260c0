import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openStore } from '@perfbot/server/store';
import { expect, onTestFinished, test, vi } from 'vitest';
import { prepareToResume } from '../../apps/cli/src/backup/resume.js';
import { scratch } from '../pipeline/scene.js';
import { manualWorker } from '../support/manual-worker.js';
import { command, QUICK_RESULT, WORK } from '../support/sample-library.js';
import { endLife, localCloud, manualMachine, PATIENCE, settingsOf, startScene, workerEnv } from './scene.js';

const as = 'maintainer';

async function cancel({ talk }, { issue }) {
  await issue.comment({ as, body: '@perfbot cancel' });
  await talk.expectComment(issue, 'Cancelled 1 job');
}

test('one comment brings up two machines, gets two results, and leaves nothing', async () => {
  const cloud = localCloud({});
  const targets = ['genoa', 'graviton4'].map((tags) => cloud.target(tags, workerEnv(tags)));
  // As on a real Arm machine, the server's own build of esbuild is of no use.
  targets[1].settings.TAR_OPTIONS = '--exclude=node_modules/@esbuild';
  cloud.before('create', `while [ ! -f ${cloud.dir}/go ]; do sleep 0.1; done`);
  const { talk, ask, metrics, queue } = await startScene({ targets });
  const { issue, status } = await ask('-genoa -graviton4', WORK);

  await status.until(/`genoa` \| Booting a machine \| about.*\n.*`graviton4` \| Booting a machine/);
  await expect.poll(metrics).toContain('perfbot_machines{state="booting"} 2');
  expect(await queue()).toMatchObject({
    jobs: [{ machineWait: { isBooting: true } }, { machineWait: { isBooting: true } }],
    onDemand: { machines: [{ state: 'booting', provider: 'executable' }, {}], maxMachines: 4, hoursPerDay: 24 },
  });
  writeFileSync(join(cloud.dir, 'go'), '');

  const results = [await talk.expectComment(issue, '| `work`'), await talk.expectComment(issue, '| `work`')];
  expect(results.map(({ body }) => /`(genoa|graviton4)`/.exec(body)[1]).sort()).toEqual(['genoa', 'graviton4']);
  await cloud.expectEmpty();
  expect(cloud.calls('create')).toHaveLength(2);
  await expect.poll(async () => (await queue()).onDemand.machines).toEqual([]);
  expect(await metrics()).toMatch(/^perfbot_machine_hours\{provider="executable"\} 0\.0*[1-9]/m);
});

test("a machine's token is good for one join, and its credential for its own job until that ends", async () => {
  const cloud = localCloud();
  const server = { providerEnv: { PATH: process.env.PATH, PERFBOT_WEBHOOK_SECRET: 'of the server' } };
  const scene = await startScene(
    { targets: [cloud.target('genoa', { SECRET: 'of a mirror' })] },
    { server, withRedis: true },
  );
  const { talk, ask } = scene;
  const first = await ask('-genoa');
  const made = await cloud.next();
  const second = await ask('-genoa');
  const other = await manualMachine(talk, await cloud.next()).begin();
  const machine = manualMachine(talk, made);
  expect(cloud.read('machines', made.name, 'env') + cloud.read('machines', made.name, 'user-data')).not.toMatch(
    /of (the server|a mirror)/,
  );

  // Before it has joined.
  expect([await machine.beat(), await machine.join('another'), await machine.join('')]).toEqual([401, 401, 401]);
  expect(await manualMachine(talk, { ...made, name: other.name }).join()).toBe(401);
  expect((await fetch(`${talk.server.url}/api/machine/perfbot.tar.gz`)).status).toBe(401);
  expect(await manualWorker(talk, made.name).status('/register', { tagSets: [['genoa']] })).toBe(403);
  expect([await machine.join(), await machine.join()]).toEqual([200, 200]);
  expect(await machine.status(`/jobs/${machine.jobId}/claim`)).toBe(409);
  await machine.begin();

  // What the job's code can find in the user data.
  expect(await manualMachine(talk, made).join()).toBe(401);
  expect(await manualWorker(talk, 'thief', made.token).status('/hello')).toBe(401);
  // And what it could do with the credential itself.
  for (const path of ['claim', '1/token', '1/end'])
    expect(await machine.status(`/jobs/${other.jobId}/${path}`, { kind: 'fault', reason: '' })).toBe(409);
  for (const path of ['/hello', '/register', '/queue', `/jobs/${machine.jobId}/1/token`])
    expect(await machine.status(path, { tagSets: [['linux']] }, '/api/worker')).toBe(401);
  expect([await machine.status('/queue'), await machine.status('/offers')]).toEqual([404, 404]);
  expect(await machine.status(`/jobs/${machine.jobId}/1/token`)).toBe(200);

  await cancel(scene, first);
  expect([await machine.beat(), await machine.join(), await other.beat()]).toEqual([401, 401, 200]);
  await expect.poll(cloud.names).toEqual([other.name]);
  await cancel(scene, second);
  await cloud.expectEmpty();
});

test("a machine with no containers isn't given a token that opens other repositories", async () => {
  const cloud = localCloud();
  const scene = await startScene({ targets: [cloud.target('genoa')] }, { isPrivate: true });
  const { talk } = scene;
  const [token, fetchToken] = [talk.github.createToken('colleague'), talk.github.createToken(as)];
  await scene.restart({ token, fetchToken, repositories: [{ owner: 'acme', name: 'widgets' }], pollSeconds: 0.2 });
  talk.bot = 'colleague';
  for (const [hasContainers, answer] of [
    [false, { error: expect.stringContaining('no containers') }],
    [true, { token: fetchToken }],
  ]) {
    const asked = await scene.ask('-genoa');
    const machine = await manualMachine(talk, await cloud.next()).begin(undefined, hasContainers);
    // The job's code can't say otherwise.
    await machine.call('/register', { tagSets: [['genoa']], hasContainers: true });
    expect(await (await machine.call(`/jobs/${machine.jobId}/1/token`)).json()).toEqual(answer);
    await cancel(scene, asked);
  }
});

test("the token for fetching that a job's code can read ends with the job", async () => {
  const cloud = localCloud();
  const scene = await startScene({ targets: [cloud.target('genoa')] }, { isPrivate: true });
  const jobs = [];
  for (const _ of [1, 2]) {
    const asked = await scene.ask('-genoa');
    const machine = await manualMachine(scene.talk, await cloud.next()).begin(undefined, false);
    const { token } = await (await machine.call(`/jobs/${machine.jobId}/1/token`)).json();
    const headers = { authorization: `Basic ${btoa(`x-access-token:${token}`)}` };
    const refs = `${scene.talk.repository.cloneUrl}/info/refs?service=git-upload-pack`;
    jobs.push({ asked, canFetch: async () => (await fetch(refs, { headers })).ok });
  }
  const [first, second] = jobs;
  expect(await first.canFetch()).toBe(true);
  await cancel(scene, first.asked);
  await expect.poll(first.canFetch, PATIENCE).toBe(false);
  expect(await second.canFetch()).toBe(true);
});

test('a standing worker is used first, also where it comes while a machine boots', async () => {
  const cloud = localCloud();
  const { talk, ask } = await startScene({ targets: [cloud.target('genoa')] });
  const unknown = await talk.repository.openIssue({ as, title: 'Fast?', body: command('-turin') });
  await talk.expectComment(unknown, '| `genoa` `x64` `amd` `linux` | on demand |');
  const first = await ask('-genoa');
  await cloud.next();
  await talk.startWorker({ tags: ['genoa'] });
  await talk.expectComment(first.issue, QUICK_RESULT);
  await cloud.expectEmpty();

  await talk.expectComment((await ask('-genoa')).issue, QUICK_RESULT);
  expect(cloud.calls('create')).toHaveLength(1);
});

test('jobs wait within the limit on machines, and fail within that on hours', async () => {
  const cloud = localCloud();
  const file = { targets: [cloud.target('genoa')], 'max-machines': 1, 'hours-per-day': 2.5 };
  const scene = await startScene(file);
  const [first, second] = [await scene.ask('-genoa'), await scene.ask('-genoa')];
  await second.status.until(/Waiting for a machine: the limit on machines at once is reached/);
  await cloud.next();
  await cancel(scene, first);
  await cloud.next();
  expect(cloud.names()).toHaveLength(1);
  await cancel(scene, second);
  await cloud.expectEmpty();

  await scene.restart({ machines: settingsOf({ ...file, 'hours-per-day': 2 }), awaySeconds: 1, lostSeconds: 1 });
  await scene.talk.expectComment((await scene.ask('-genoa')).issue, "limit on machines' hours in a day is reached");
  expect(cloud.calls('create')).toHaveLength(2);
});

test.each([
  [10, /in \d+ attempts\. The last time, the provider had no capacity\./],
  [12, "No machine came up: the provider refused. The reason is in the operator's log."],
  [1, 'in 3 attempts. The last time, the provider failed.'],
])('a provider that exits with %i gives a clear failure, and its words stay with the operator', async (exit, said) => {
  const cloud = localCloud();
  cloud.before('create', `echo 'the password' >&2; exit ${exit}`);
  const file = { targets: [cloud.target('genoa')], 'sweep-every': '0.1s' };
  const { talk, ask, queue } = await startScene(file, { server: { awaySeconds: 0.5 } });
  const { issue, status } = await ask('-genoa');
  const { body } = await talk.expectComment(issue, said);
  expect(body + status.current().history).not.toContain('password');
  await expect.poll(async () => (await queue()).onDemand.machines, PATIENCE).toEqual([]);
  expect(cloud.calls('delete').sort()).toEqual(cloud.calls('create').sort());
});

test("a provider's outage uses up no places, so other providers' jobs go on", async () => {
  const [down, up] = [localCloud(), localCloud()];
  for (const command of ['create', 'delete']) down.before(command, 'exit 13');
  const targets = [down.target('genoa'), up.target('milan')];
  const scene = await startScene({ targets, 'max-machines': 1, 'sweep-every': '1h' });
  await (await scene.ask('-genoa')).status.until(/Waiting for a machine: the provider didn't answer/);
  await scene.ask('-milan');
  await up.next();
});

test('where one target is over its quota, the next that serves the job is tried', async () => {
  const [full, spare] = [localCloud(), localCloud()];
  full.before('create', 'exit 11');
  const scene = await startScene({
    targets: [full.target('genoa'), spare.target('windows_amd'), spare.target('milan')],
    'sweep-every': '1h',
  });
  const asked = await scene.ask('-amd');
  expect(spare.read('machines', (await spare.next()).name, 'env')).toContain('PERFBOT_TARGET=milan_x64_amd_linux');
  await asked.status.until(/Booting a machine \(before, the operator's quota with the provider was used up\)/);
  expect(await scene.metrics()).toContain('perfbot_machine_failures{reason="quota"} 1');
  await cancel(scene, asked);
});

test('a machine that stops, whose worker fails, or that has another CPU is replaced, three times in all', async () => {
  const cloud = localCloud();
  const { talk, ask } = await startScene({ targets: [cloud.target('genoa')] });
  const { issue, status } = await ask('-genoa');
  cloud.setState((await cloud.next()).name, 'stopped');
  const faulty = manualMachine(talk, await cloud.next());
  await status.until(/the machine stopped while it booted/);
  await faulty.join();
  await faulty.call('/leave', { fault: 'No container engine answers.' });
  const wrong = manualMachine(talk, await cloud.next());
  await status.until(/the machine's worker couldn't start/);
  await wrong.join();
  expect(await wrong.status('/register', { tagSets: [['x64', 'amd', 'milan', 'linux', 'azure']] })).toBe(422);
  expect(await wrong.status(`/jobs/${wrong.jobId}/claim`)).toBe(401);
  await talk.expectComment(issue, '3 attempts', 'not the kind that was asked for, but `x64_amd_milan_linux`');
  await cloud.expectEmpty();
});

test('a job whose machine is taken back, shut down or silent goes to a new one, three times in all', async () => {
  const cloud = localCloud();
  const { talk, ask, restart } = await startScene({ targets: [cloud.target('genoa')] });
  const { issue } = await ask('-genoa');
  const silent = await manualMachine(talk, await cloud.next()).begin();
  await restart({ lostSeconds: 0.5 });
  const next = await cloud.next();
  await restart();
  expect(await silent.status(`/jobs/${silent.jobId}/1/end`, { kind: 'fault', reason: 'late' })).toBe(401);
  await (await manualMachine(talk, next).begin()).call('/leave');
  const last = await manualMachine(talk, await cloud.next()).begin();
  expect(last.attempt).toBe(3);
  cloud.setState(last.name, 'reclaimed');
  await talk.expectComment(issue, 'tried 3 times. The last time, its machine was taken back by the provider.');
  await cloud.expectEmpty();
});

test('a machine that never boots is removed, and so is one that outlives its deadline', async () => {
  const cloud = localCloud();
  const targets = [cloud.target('genoa')];
  const { talk, ask, restart } = await startScene({ targets, 'boot-time': '0.2s' });
  await talk.expectComment((await ask('-genoa')).issue, "the machine didn't boot in time");
  await cloud.expectEmpty();

  await restart({ machines: settingsOf({ targets }) });
  const { issue } = await ask('-genoa');
  const { name } = await manualMachine(talk, await cloud.next()).begin();
  endLife(join(talk.dir, 'server'), name);
  await talk.expectComment(issue, 'its machine reached the end of its life');
  await cloud.expectEmpty();
});

test('a server that stops in the middle of a call repeats it, and sweeps only its own strays', async () => {
  const cloud = localCloud();
  cloud.before('create', 'sleep 600');
  const scene = await startScene({ targets: [cloud.target('genoa')], 'sweep-every': '1h' });
  const asked = await scene.ask('-genoa');
  const name = await vi.waitUntil(() => cloud.calls('create')[0], PATIENCE);
  await scene.talk.stopServer();
  cloud.mend('create');
  const [stray, foreign] = [name.replace(/\w+$/, '0123456789'), 'perfbot-0000000000-0123456789'];
  for (const one of [stray, foreign]) mkdirSync(join(cloud.home, one));

  await scene.talk.startServer();
  await cloud.next();
  expect(cloud.calls('create')).toEqual([name, name]);
  await expect.poll(() => readdirSync(cloud.home).sort(), PATIENCE).toEqual([foreign, name]);

  // Its removal fails at first, and by then the settings have no machines.
  cloud.before('delete', 'exit 1');
  await cancel(scene, asked);
  await vi.waitUntil(() => cloud.calls('delete').includes(name), PATIENCE);
  await scene.restart({ machines: null });
  cloud.mend('delete');
  await expect.poll(cloud.names, PATIENCE).toEqual([foreign]);
});

/** Starts a server on a copy of the data, which has a machine at work and knows nothing of a later one. */
async function startCopy(cloud, file, prepare) {
  const scene = await startScene({ targets: [cloud.target('genoa')] });
  await scene.ask('-genoa');
  const { name } = await manualMachine(scene.talk, await cloud.next()).begin();
  await scene.talk.stopServer();
  const [dataDir, copy] = ['server', 'copy'].map((folder) => join(scene.talk.dir, folder));
  cpSync(dataDir, copy, { recursive: true });
  await scene.talk.startServer();
  await scene.ask('-genoa');
  const later = (await cloud.next()).name;
  await scene.talk.stopServer();
  rmSync(dataDir, { recursive: true });
  renameSync(copy, dataDir);
  const store = openStore(join(dataDir, 'perfbot.db'));
  onTestFinished(store.close);
  prepare?.(store, scratch());
  const machines = settingsOf({ targets: [cloud.target('genoa')], ...file });
  await scene.talk.startServer({ machines, lostSeconds: 0.5 });
  return { store, name, later, dataDir };
}

test("a backup that is tried out with the same settings leaves the real server's machines until they stop", async () => {
  const cloud = localCloud();
  const { name, later } = await startCopy(cloud, {}, prepareToResume);
  const sweeps = cloud.calls('list').length;
  await vi.waitUntil(() => cloud.calls('list').length > sweeps + 1, PATIENCE);
  expect(cloud.calls('delete')).toEqual([]);
  cloud.setState(later, 'stopped');
  await expect.poll(() => cloud.calls('delete'), PATIENCE).toEqual([later]);
  expect(cloud.names()).toContain(name);
});

test('a database that is copied to another address removes a machine in it only at its deadline', async () => {
  const cloud = localCloud();
  const { store, name, dataDir } = await startCopy(cloud, { 'server-url': 'http://127.0.0.1:1' });
  await cloud.next();
  await expect.poll(() => store.machines.find(name).state, PATIENCE).toBe('removing');
  const sweeps = cloud.calls('list').length;
  await vi.waitUntil(() => cloud.calls('list').length > sweeps, PATIENCE);
  expect(cloud.calls('delete')).toEqual([]);
  endLife(dataDir, name);
  await expect.poll(() => cloud.calls('delete'), PATIENCE).toEqual([name]);
});
