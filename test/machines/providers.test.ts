// Every provider is held to one contract. EC2's other tests are here too, since moto takes seconds to start.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { traitsOf } from '@perfbot/command';
import { startPlayground } from '@perfbot/playground';
import { connectProvider } from '@perfbot/providers';
import { beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { INSTANCE_TYPES } from '../../packages/providers/src/ec2/instance-types.js';
import { PROVIDERS } from '../../packages/providers/src/list.js';
import { scratch } from '../pipeline/scene.js';
import { startConversation } from '../support/conversation.js';
import { freePort, launch, perfbot, serverEnvironment } from '../support/processes.js';
import { command, QUICK, QUICK_RESULT } from '../support/sample-library.js';
import { AWS_ENV, startEc2 } from './ec2.mjs';
import { lendRunners, localCloud, PATIENCE, settingsOf, stubEnv, workerEnv } from './scene.js';

const MOTO = process.env.PERFBOT_TEST_MOTO;
let ec2 = null;
beforeAll(async () => {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-ec2-'));
  ec2 = MOTO && (await startEc2(MOTO, dir));
  return async () => {
    await ec2?.close();
    rmSync(dir, { recursive: true });
  };
});
beforeEach(() => stubEnv(AWS_ENV));

const onEc2 = (tags, more = {}) => ({ tags, provider: 'ec2', region: 'us-east-1', endpoint: ec2.url, ...more });

let installations = 0;
async function connect(entry, env = {}) {
  const [{ target }] = settingsOf({ targets: [entry] }).targets;
  const installation = `perfbot-${++installations}`;
  const context = { installation, serverUrl: 'https://perfbot.example', env, signal: new AbortController().signal };
  const machine = {
    name: `${installation}-a`,
    tags: target.tags,
    token: 'pbm_token',
    deadline: Date.now() + 3_600_000,
  };
  const provider = await connectProvider(target, context);
  const alive = async () =>
    (await provider.list()).filter(({ name, isGone }) => !isGone && name.startsWith(`${installation}-`));
  return { provider, machine, alive };
}

const SCENES = {
  ec2: async () => [onEc2('genoa')],
  executable: async () => [localCloud().target('genoa'), { PATH: process.env.PATH }],
  async actions() {
    const github = await startPlayground({ dataDir: scratch() });
    onTestFinished(github.close);
    github.addOrganization('acme');
    github.addUser('colleague');
    return [{ tags: 'windows', provider: 'actions', repository: 'acme/runners' }, await lendRunners(github)];
  },
};

for (const { key } of PROVIDERS) {
  test.skipIf(key === 'ec2' && !MOTO)(`${key}: each call is safe to repeat, and touches no other machine`, async () => {
    const scene = await SCENES[key]();
    const [{ provider, machine, alive }, other] = [await connect(...scene), await connect(...scene)];
    expect(await provider.check(machine)).toMatch(/would (start|run)/);
    expect(await alive()).toEqual([]);

    await other.provider.create(other.machine);
    await provider.create(machine);
    await provider.create(machine);
    expect(await alive()).toMatchObject([{ name: machine.name, state: 'running' }]);
    const reference = { name: machine.name, id: null, createdAt: Date.now() };
    for (const one of [reference, reference, { ...reference, name: `${machine.name}b` }]) await provider.remove(one);
    expect(await alive()).toEqual([]);
    expect(await other.alive()).toHaveLength(1);
    await other.provider.remove((await other.alive())[0]);
    expect(await other.alive()).toEqual([]);
  });
}

describe.skipIf(!MOTO)('EC2', () => {
  const lastRun = () => ec2.calls.findLast(({ Action }) => Action === 'RunInstances');

  test('one comment brings up two instances, gets two results, and leaves none, though one had to be asked for again', async () => {
    const talk = await startConversation({ server: null });
    const file = join(talk.dir, 'machines.yml');
    const targets = ['genoa', 'graviton4'].map((tags) => onEc2(tags, { env: workerEnv(tags) }));
    const port = await freePort();
    writeFileSync(file, stringify({ targets, 'sweep-every': '1s' }));
    const own = { PERFBOT_MACHINES: file, PERFBOT_PORT: `${port}`, PERFBOT_PUBLIC_URL: `http://127.0.0.1:${port}` };
    const env = serverEnvironment(talk, { ...AWS_ENV, ...own, PERFBOT_SANDBOX: 'process', PERFBOT_TAGS: 'haswell' });
    const server = await launch('serve', env, 'The worker is ready');
    talk.github.setWebhookUrl(`${server.url}/webhook`);
    ec2.boots = true;
    onTestFinished(() => {
      ec2.boots = false;
    });
    ec2.failNext({ action: 'RunInstances', code: 'VcpuLimitExceeded' });
    const before = ec2.calls.length;

    const issue = await talk.repository.openIssue({
      as: 'maintainer',
      title: 'Fast?',
      body: command('-genoa -graviton4', QUICK),
    });
    await talk.expectStatus(issue);
    await talk.expectComment(issue, QUICK_RESULT);
    await talk.expectComment(issue, QUICK_RESULT);
    await expect.poll(async () => [await ec2.instances(), ec2.processes.size], PATIENCE).toEqual([[], 0]);
    const runs = ec2.calls.slice(before).filter(({ Action }) => Action === 'RunInstances');
    expect(
      runs
        .slice(1)
        .map(({ InstanceType, ImageId }) => `${InstanceType} ${ImageId}`)
        .sort(),
    ).toEqual(['m7a.xlarge ami-00000002', 'm8g.xlarge ami-00000003']);
    await talk.expectSilence();
    expect(await server.stop()).toBe(0);
  });

  test('an instance has no role, ends for good when it shuts down, and is tagged from the start', async () => {
    const { provider, machine } = await connect(onEc2('amd', { spot: true, 'instance-tags': { team: 'speed' } }));
    const id = await provider.create(machine);
    expect(lastRun()).toMatchObject({
      ClientToken: machine.name,
      InstanceInitiatedShutdownBehavior: 'terminate',
      'InstanceMarketOptions.SpotOptions.SpotInstanceType': 'one-time',
      'MetadataOptions.HttpTokens': 'required',
      'MetadataOptions.HttpPutResponseHopLimit': '1',
      'BlockDeviceMapping.1.DeviceName': '/dev/xvda',
      'BlockDeviceMapping.1.Ebs.DeleteOnTermination': 'true',
    });
    expect(Object.keys(lastRun()).filter((field) => /Iam|KeyName/.test(field))).toEqual([]);
    expect(await ec2.instances({ 'Filter.2.Name': 'tag:team', 'Filter.2.Value.1': 'speed' })).toEqual([id]);
    const script = atob(lastRun().UserData);
    expect(spawnSync('shellcheck', ['-'], { input: script, encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: '',
    });
    // The deadline is set before anything that can fail or hang.
    expect(script.split('\n')[3]).toContain(`shutdown -P "+$(((${Math.floor(machine.deadline / 1000)} - `);

    await ec2.reclaim(id);
    expect(await provider.list()).toEqual([{ name: machine.name, id, state: 'reclaimed', isGone: true }]);
  });

  test.each([
    ['InsufficientInstanceCapacity', 500, 'capacity'],
    ['MaxSpotInstanceCountExceeded', 400, 'quota'],
    ['UnauthorizedOperation', 403, 'refused'],
    ['InternalError', 500, 'unavailable'],
  ])('%s is told for what it is', async (code, status, reason) => {
    stubEnv({ AWS_MAX_ATTEMPTS: '1' });
    const { provider, machine } = await connect(onEc2('genoa'));
    ec2.failNext({ action: 'RunInstances', code, status });
    await expect(provider.create(machine)).rejects.toMatchObject({ reason, code });
  });

  test.each([
    ['DescribeInstances', true],
    ['DescribeImages', true],
    ['RunInstances', false],
  ])('after a fault of %s, that nothing was made is known: %s', async (action, madeNothing) => {
    stubEnv({ AWS_MAX_ATTEMPTS: '1' });
    const { provider, machine } = await connect(onEc2('genoa'));
    ec2.failNext({ action, code: 'Unavailable', status: 503 });
    await expect(provider.create(machine)).rejects.toMatchObject({ reason: 'unavailable', madeNothing });
  });

  test("an instance that EC2 doesn't know yet is not taken for removed", async () => {
    const { provider, machine } = await connect(onEc2('genoa'));
    const reference = { name: machine.name, id: 'i-0123456789abcdef0', createdAt: Date.now() };
    await expect(provider.remove(reference)).rejects.toMatchObject({ code: 'InvalidInstanceID.NotFound' });
  });

  test("one that EC2 has forgotten is not terminated, which the manual's policy would refuse", async () => {
    const { provider, machine } = await connect(onEc2('genoa'));
    const before = ec2.calls.length;
    await provider.remove({ name: machine.name, id: 'i-0123456789abcdef0', createdAt: Date.now() - 3_600_000 });
    expect(ec2.calls.slice(before).map(({ Action }) => Action)).toEqual(['DescribeInstances']);
  });

  test('one that was renamed is removed all the same', async () => {
    const { provider, machine } = await connect(onEc2('genoa'));
    const id = await provider.create(machine);
    await ec2.ask({ Action: 'CreateTags', 'ResourceId.1': id, 'Tag.1.Key': 'Name', 'Tag.1.Value': 'mine' });
    await provider.remove({ name: machine.name, id, createdAt: Date.now() - 3_600_000 });
    expect(await ec2.instances()).not.toContain(id);
  });

  test("the check finds a subnet whose zone doesn't have the instance type", async () => {
    async function checkIn(zone) {
      const xml = await ec2.ask({
        Action: 'DescribeSubnets',
        'Filter.1.Name': 'availability-zone',
        'Filter.1.Value.1': zone,
      });
      const { provider, machine } = await connect(onEc2('genoa', { subnet: /subnet-\w+/.exec(xml)[0] }));
      return provider.check(machine);
    }
    expect(await checkIn('us-east-1a')).toContain('would start m7a.xlarge');
    await expect(checkIn('us-east-1e')).rejects.toThrow(
      /us-east-1e, which has no m7a.xlarge. Set subnet to one in us-east-1a/,
    );
  });

  test("the table's instance types have their families' architectures and makers, and room for two sides", async () => {
    // moto's list is older than this family.
    const rows = Object.entries(INSTANCE_TYPES).filter(([family]) => family !== 'graviton5');
    for (const [family, type] of rows) {
      const xml = await ec2.ask({ Action: 'DescribeInstanceTypes', 'InstanceType.1': type });
      const { architecture, maker = 'aws' } = traitsOf(family);
      expect(xml, family).toContain(`<item>${architecture === 'x64' ? 'x86_64' : architecture}</item>`);
      expect(/<manufacturer>(\w+)/.exec(xml)[1].toLowerCase(), family).toBe(maker);
      expect(Number(/<memoryInfo><sizeInMiB>(\d+)/.exec(xml)[1]), family).toBeGreaterThanOrEqual(15 * 1024);
    }
  });

  test('doctor asks each provider, starts nothing, and names what is wrong', async () => {
    const talk = await startConversation({ server: null });
    const [cloud, file] = [localCloud(), join(talk.dir, 'machines.yml')];
    const targets = [
      onEc2('graviton4'),
      onEc2('graviton3', { image: 'ami-00000001' }),
      { tags: 'macos', provider: 'actions', repository: 'acme/runners' },
      { tags: 'windows', provider: 'actions', repository: 'acme/widgets' },
      cloud.target('cobalt100'),
      { tags: 'axion', provider: 'executable', path: 'missing.sh' },
    ];
    writeFileSync(file, stringify({ targets, 'server-url': 'https://inside.example' }));
    const own = {
      PERFBOT_MACHINES: file,
      PERFBOT_PUBLIC_URL: talk.github.url,
      PERFBOT_REDIS_URL: join(talk.dir, 'none'),
    };
    const env = serverEnvironment(talk, { ...AWS_ENV, ...(await lendRunners(talk.github)), ...own });
    talk.github.setRunner(() => expect.unreachable());
    const { status, stdout } = await perfbot(['doctor', '--json'], env);
    const checks = JSON.parse(stdout).checks.filter(({ name }) => name.includes(', from '));
    expect([status, checks.map(({ status, findings }) => `${status} ${findings[0].message}`)]).toEqual([
      2,
      [
        'ok EC2 would start m8g.xlarge in us-east-1, from ami-00000003 (debian-13-arm64-20260601-2).',
        'failed The image ami-00000001 is for x86_64, not arm64.',
        'ok perfbot-machine.yml would run on macos-15, from main of acme/runners.',
        expect.stringMatching(/^failed acme\/widgets has no \.github\/workflows\/perfbot-machine\.yml/),
        'ok It would start a process.',
        expect.stringContaining(`failed Can't run ${join(talk.dir, 'missing.sh')}`),
      ],
    ]);
    expect([await ec2.instances(), cloud.names()]).toEqual([[], []]);
  });
});
