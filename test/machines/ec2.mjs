// moto keeps EC2's records and starts nothing. What stands before it here adds faults, and a process for each instance.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { freePort, Service } from '../faults/service.mjs';
import { discard } from './discard.mjs';

/** Made-up keys, and nowhere else to look for real ones. */
export const AWS_ENV = {
  AWS_ACCESS_KEY_ID: 'made-up',
  AWS_SECRET_ACCESS_KEY: 'made-up',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  AWS_CONFIG_FILE: '/dev/null',
  AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
};

const DEBIAN = '136693071363';
export const IMAGES = [
  ['ami-00000001', DEBIAN, 'debian-13-amd64-20260101-1', 'x86_64', '2026-01-01'],
  ['ami-00000002', DEBIAN, 'debian-13-amd64-20260601-2', 'x86_64', '2026-06-01'],
  ['ami-00000003', DEBIAN, 'debian-13-arm64-20260601-2', 'arm64', '2026-06-01'],
  ['ami-00000004', '111111111111', 'debian-13-amd64-20261201-3', 'x86_64', '2026-12-01'],
].map(([ami_id, owner_id, name, architecture, day]) => ({
  ...{ ami_id, owner_id, name, architecture, creation_date: `${day}T00:00:00.000Z`, description: name, public: true },
  ...{ state: 'available', root_device_type: 'ebs', root_device_name: '/dev/xvda', virtualization_type: 'hvm' },
}));

/** `events` emits `call`, with a request's fields, before moto has it. */
export async function startEc2(program, dir) {
  writeFileSync(join(dir, 'images.json'), JSON.stringify(IMAGES));
  const port = await freePort();
  const env = {
    ...AWS_ENV,
    MOTO_AMIS_PATH: join(dir, 'images.json'),
    MOTO_EC2_ENABLE_INSTANCE_TYPE_VALIDATION: 'true',
  };
  const moto = await new Service([program, '--host', '127.0.0.1', '--port', `${port}`], env, /Running on/).start();
  const motoUrl = `http://127.0.0.1:${port}`;
  const ask = async (fields) => {
    const authorization = 'AWS4-HMAC-SHA256 Credential=made-up/20260101/us-east-1/ec2/aws4_request, Signature=0';
    const body = new URLSearchParams({ Version: '2016-11-15', ...fields });
    return (await fetch(motoUrl, { method: 'POST', headers: { authorization }, body })).text();
  };
  const [faults, processes, reclaimed] = [[], new Map(), new Set()];
  const terminate = (id) => ask({ Action: 'TerminateInstances', 'InstanceId.1': id });

  /** Only the part of the user data that starts the worker is run: the rest would change this machine. */
  function boot(id, userData) {
    const home = join(dir, id);
    mkdirSync(home);
    const script = [...userData.match(/^export PERFBOT_.*/gm), /^curl .*\n.*/m.exec(userData)[0], 'exec node boot.mjs'];
    const env = { PATH: process.env.PATH, TMPDIR: home, PERFBOT_CACHE_DIR: join(home, 'cache') };
    const child = spawn('sh', ['-ec', script.join('\n')], { cwd: home, env, detached: true, stdio: 'ignore' });
    const ended = once(child, 'exit').then(async () => {
      await terminate(id);
      await discard(child, home);
      processes.delete(id);
    });
    processes.set(id, { child, ended });
  }
  function signal(id, name) {
    const { child } = processes.get(id) ?? {};
    if (child?.exitCode === null && child.signalCode === null) process.kill(-child.pid, name);
  }

  const front = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    const fields = Object.fromEntries(new URLSearchParams(body));
    ec2.calls.push(fields);
    ec2.events.emit('call', fields);
    const index = faults.findIndex(({ action }) => action === fields.Action);
    const fault = index < 0 ? null : faults.splice(index, 1)[0];
    const fail = ({ code, status = 400 }) =>
      response
        .writeHead(status)
        .end(
          `<Response><Errors><Error><Code>${code}</Code><Message>Of account 123456789012</Message></Error></Errors></Response>`,
        );
    if (fault && fault.when !== 'after') return fail(fault);
    // EC2 answers a repeated client token with the first answer, which moto doesn't.
    const isRun = fields.Action === 'RunInstances' && !fields.DryRun;
    const earlier = isRun && ec2.answers.get(fields.ClientToken);
    const { authorization, 'content-type': type } = request.headers;
    const answering =
      earlier ||
      fetch(motoUrl, { method: 'POST', headers: { authorization, 'content-type': type }, body }).then(
        async (answer) => ({
          status: answer.status,
          xml: await answer.text(),
        }),
      );
    if (isRun) ec2.answers.set(fields.ClientToken, answering);
    const { status, xml } = await answering;
    if (isRun && !earlier && status === 200 && ec2.boots)
      boot(/<instanceId>(.*?)</.exec(xml)[1], atob(fields.UserData));
    if (fields.Action === 'TerminateInstances') signal(fields['InstanceId.1'], 'SIGTERM');
    if (fault) return fail(fault);
    const isReclaimed = (item) => [...reclaimed].some((id) => item.includes(id));
    const items = xml.split(/(?=<instancesSet>)/);
    const reason = (item) => item.replace(/(<stateReason>\s*<code>)[^<]*/, '$1Server.SpotInstanceTermination');
    response.writeHead(status).end(items.map((item) => (isReclaimed(item) ? reason(item) : item)).join(''));
  }).listen(0, '127.0.0.1');
  await once(front, 'listening');

  const ec2 = {
    url: `http://127.0.0.1:${front.address().port}`,
    /** Whether a new instance gets a process. */
    boots: false,
    calls: [],
    answers: new Map(),
    events: new EventEmitter(),
    processes,
    ask,
    /** With `when: 'after'`, the call takes effect and only its answer is lost. */
    failNext: (fault, times = 1) => faults.push(...Array(times).fill(fault)),
    /** The ids of those that exist, of every installation. */
    async instances(filter = {}) {
      const states = ['pending', 'running', 'stopping', 'stopped'].map((state, at) => [
        `Filter.1.Value.${at + 1}`,
        state,
      ]);
      const fields = { 'Filter.1.Name': 'instance-state-name', ...Object.fromEntries(states), ...filter };
      return [...(await ask({ Action: 'DescribeInstances', ...fields })).matchAll(/<instanceId>(.*?)</g)].map(
        ([, id]) => id,
      );
    },
    /** As when a spot machine is taken back. */
    async reclaim(id) {
      reclaimed.add(id);
      signal(id, 'SIGKILL');
      await terminate(id);
    },
    async close() {
      for (const id of processes.keys()) signal(id, 'SIGKILL');
      await Promise.all([...processes.values()].map(({ ended }) => ended));
      front.closeAllConnections();
      front.close();
      await moto.stop();
    },
  };
  return ec2;
}
