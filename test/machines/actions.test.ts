import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { QUICK_RESULT } from '../support/sample-library.js';
import { runWorkflow, WORKFLOW, WORKFLOW_PATH } from './runner.mjs';
import { endLife, lendRunners, manualMachine, PATIENCE, startScene, workerEnv } from './scene.js';

const TOOLS = process.env.PERFBOT_TEST_WORKFLOW_TOOLS;

async function setScene(files = undefined) {
  const target = { tags: 'arm64', provider: 'actions', repository: 'acme/runners', env: workerEnv('arm64') };
  const providerEnv = {};
  const scene = await startScene({ targets: [target] }, { server: { providerEnv } });
  Object.assign(providerEnv, await lendRunners(scene.talk.github, files));
  await scene.restart();
  const runs = [];
  scene.talk.github.setRunner((run) => runs.push(run));
  return { ...scene, runs, nextRun: (index) => vi.waitUntil(() => runs[index], PATIENCE) };
}

test.skipIf(!TOOLS)('the workflow passes actionlint and zizmor, and has no secret, action or shell', () => {
  const path = fileURLToPath(new URL('../../infra/machines/perfbot-machine.yml', import.meta.url));
  for (const [program, ...flags] of [['actionlint'], ['zizmor', '--offline', '--persona=pedantic']])
    expect(spawnSync(join(TOOLS, program), [...flags, path], { encoding: 'utf8' })).toMatchObject({ status: 0 });
  expect(WORKFLOW).not.toMatch(/secrets\.|uses:|shell: (?!node)/);
});

test("a dispatched run proves itself, gets perfbot and gives a result, though the dispatch's answer was lost once", async () => {
  const { talk, ask, nextRun, runs } = await setScene();
  talk.github.failNext({ method: 'POST', path: /dispatches$/, status: 502, when: 'after' });
  const { issue } = await ask('-arm64');
  const run = await nextRun(1);
  expect(run.inputs).toEqual({
    machine: run.title,
    server: talk.server.url,
    runner: 'ubuntu-24.04-arm',
    minutes: '119',
  });
  await runWorkflow(run, talk.dir);
  await talk.expectComment(issue, QUICK_RESULT);
  expect(runs.map(({ cancelled }) => cancelled.aborted)).toEqual([true, expect.any(Boolean)]);
});

test("only the machine's own run can join, and only once", async () => {
  const { talk, ask, nextRun } = await setScene();
  const asked = [await ask('-arm64'), await nextRun(0), await ask('-arm64'), await nextRun(1)];
  const [first, run, second, other] = asked;
  const audience = `${talk.server.url}/api/machine/${run.title}`;
  const join = async (proof) => manualMachine(talk, { name: run.title }).join(await proof);
  const good = await run.createIdToken(audience);
  const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

  const wrongClaims = [
    { iss: 'https://elsewhere.example' },
    { aud: `${talk.server.url}/api/machine/${other.title}` },
    { exp: 1 },
    { exp: undefined },
    { repository_id: '1' },
    { workflow_ref: `acme/runners/${WORKFLOW_PATH}@refs/heads/other` },
    { workflow_ref: 'acme/runners/.github/workflows/other.yml@refs/heads/main' },
    { event_name: 'pull_request' },
    { run_attempt: '2' },
    { run_id: '1' },
    { runner_environment: 'self-hosted' },
  ];
  for (const claims of wrongClaims) expect(await join(run.createIdToken(audience, claims)), claims).toBe(401);
  const [, claims] = good.split('.');
  // The code of another job can have its own run's token made out to this machine.
  const ofOther = await other.createIdToken(audience);
  for (const proof of ['', ofOther, `${encoded({ alg: 'none' })}.${claims}.`, ofOther.replace(/\..*\./, `.${claims}.`)])
    expect(await join(proof)).toBe(401);

  talk.github.failNext({ path: /\/actions\/runs\/\d+$/, status: 502 });
  expect([await join(good), await join(good), await join(run.createIdToken(audience))]).toEqual([502, 200, 401]);

  for (const { issue } of [first, second]) {
    await issue.comment({ as: 'maintainer', body: '@perfbot cancel' });
    await talk.expectComment(issue, 'Cancelled 1 job');
  }
  await vi.waitUntil(() => run.cancelled.aborted && other.cancelled.aborted, PATIENCE);
});

test('an outage holds no place, and a run that GitHub fails to cancel holds one only until its deadline', async () => {
  const { talk, ask, nextRun, queue } = await setScene();
  const machines = async () => (await queue()).onDemand.machines;
  const { issue } = await ask('-arm64');
  const run = await nextRun(0);
  talk.github.failNext({ path: /\/actions\//, status: 500, times: 1000 });
  await issue.comment({ as: 'maintainer', body: '@perfbot cancel' });
  await talk.expectComment(issue, 'Cancelled 1 job');
  await expect.poll(machines, PATIENCE).toMatchObject([{ state: 'removing' }]);
  endLife(join(talk.dir, 'server'), run.title);
  await expect.poll(machines, PATIENCE).toEqual([]);

  await (await ask('-arm64')).status.until(/the provider didn't answer/);
  await expect.poll(machines, PATIENCE).toEqual([]);
});

test("nothing is dispatched in a repository whose other workflows a job's code could poison", async () => {
  const { talk, ask, runs } = await setScene({
    [WORKFLOW_PATH]: WORKFLOW,
    '.github/workflows/release.yml': 'on: push',
  });
  await talk.expectComment((await ask('-arm64')).issue, 'the provider refused');
  expect(runs).toEqual([]);
});
