// A server with no Redis, whose jobs all go to machines: from moto, from an executable, and from the playground's Actions.
import { execFile } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { mkdirSync, readdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startPlayground } from '@perfbot/playground';
import { stringify } from 'yaml';
import { provide } from '../../infra/dev/languages/ec2.mjs';
import { inProject, temporaryFolder } from '../benchmarks/repository.mjs';
import { AWS_ENV, startEc2 } from '../machines/ec2.mjs';
import { runWorkflow, WORKFLOW, WORKFLOW_PATH } from '../machines/runner.mjs';
import { appSettings } from './fleet.mjs';
import { freePort, perfbot, Service } from './service.mjs';
import { startWire } from './wire.mjs';

export const LOST_SECONDS = 15;
export const MAX_MACHINES = 4;
/** By provider. Each worker is told that it has that CPU. */
export const TARGETS = { ec2: 'genoa', executable: 'graviton4', actions: 'cobalt100' };

/** `traffic` emits `call`, with the text of each request to the server, to GitHub or to EC2. */
export async function startMachineFleet(defer) {
  const dir = temporaryFolder();
  const [cloud, ec2Dir, runners, serverDisk] = ['cloud', 'ec2', 'runners', 'server'].map((name) => join(dir, name));
  for (const folder of [join(cloud, 'machines'), ec2Dir, runners]) mkdirSync(folder, { recursive: true });
  const traffic = new EventEmitter();

  const ec2 = await startEc2(provide().PERFBOT_TEST_MOTO, ec2Dir);
  defer(ec2.close);
  ec2.boots = true;
  ec2.events.on('call', ({ Action }) => traffic.emit('call', `EC2 ${Action}`));

  const github = await startPlayground({ dataDir: dir });
  defer(github.close);
  github.addOrganization('acme');
  github.addUser('lender');
  await github.createRepository('acme/runners', {
    files: { [WORKFLOW_PATH]: WORKFLOW },
    permissions: { lender: 'write' },
  });
  github.observe(
    ({ request }) => request && traffic.emit('call', `${request.method} ${request.path} ${request.body?.body}`),
  );
  const runs = new Set();
  github.setRunner((run) => {
    runs.add(run);
    runWorkflow(run, runners).then(() => runs.delete(run));
  });

  const port = await freePort();
  github.setWebhookUrl(`http://127.0.0.1:${port}/webhook`);
  const wire = await startWire(port, (text) => traffic.emit('call', text));
  defer(wire.close);
  const entry = (provider, tags, settings) => ({
    ...{ tags, provider, ...settings },
    env: { PERFBOT_SANDBOX: 'process', PERFBOT_BENCHMARK_SECONDS: 0.05, PERFBOT_TAGS: tags },
  });
  const script = inProject('test/machines/local-provider.sh');
  const targets = [
    entry('ec2', TARGETS.ec2, { region: 'us-east-1', endpoint: ec2.url, spot: true }),
    entry('executable', TARGETS.executable, { path: script, settings: { DIR: cloud } }),
    entry('actions', TARGETS.actions, { repository: 'acme/runners' }),
  ];
  const limits = { 'max-machines': MAX_MACHINES, 'hours-per-day': 100, 'boot-time': '2m', 'sweep-every': '4s' };
  writeFileSync(
    join(dir, 'machines.yml'),
    stringify({ targets, ...limits, 'server-url': `http://127.0.0.1:${wire.port}` }),
  );

  const settings = {
    ...{ ...appSettings(github, dir, port), ...AWS_ENV, PERFBOT_ACTIONS_TOKEN: github.createToken('lender') },
    ...{
      PERFBOT_DATA_DIR: serverDisk,
      PERFBOT_MACHINES: join(dir, 'machines.yml'),
      PERFBOT_LOST_SECONDS: LOST_SECONDS,
    },
    // Its own worker serves none of the targets.
    ...{ PERFBOT_SANDBOX: 'process', PERFBOT_TAGS: 'haswell', PERFBOT_CACHE_DIR: join(dir, 'cache') },
    ...{ PERFBOT_RUNS_PER_USER_PER_DAY: 10_000, PERFBOT_WRITES_PER_MINUTE: 10_000, PERFBOT_WRITES_PER_HOUR: 100_000 },
  };
  const server = new Service(perfbot('serve'), settings, /worker is ready/);
  const run = promisify(execFile);
  const localMachines = () => readdirSync(join(cloud, 'machines'));
  defer(async () => {
    await server.stop();
    for (const name of localMachines())
      await run(script, ['delete'], { env: { PATH: process.env.PATH, DIR: cloud, PERFBOT_MACHINE: name } });
  });
  await server.start();

  const onServer = (...args) => run(process.execPath, perfbot(...args).slice(1), { env: server.env });
  /** Whatever any provider still has. */
  const machines = async () => [
    ...new Set([...(await ec2.instances()), ...ec2.processes.keys()]),
    ...localMachines(),
    ...[...runs].map(({ title }) => title),
  ];
  /** Any process that has a machine's folder as its own. */
  const processes = () =>
    readdirSync('/proc').filter((pid) => {
      try {
        return (
          /^\d+$/.test(pid) &&
          [cloud, ec2Dir, runners].some((folder) => readlinkSync(`/proc/${pid}/cwd`).startsWith(folder))
        );
      } catch {
        return false;
      }
    });
  return { dir, cloud, serverDisk, github, ec2, server, wire, traffic, onServer, machines, localMachines, processes };
}
