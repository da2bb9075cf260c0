import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createDockerBackend } from '@perfbot/sandbox';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startRegistry } from '../support/registry.js';
import { engine, findProgram, hasEngine } from '../support/services.js';
import { scratch } from './scene.js';

const LOGIN = { username: 'bot', password: 'pass:wörd?>~' };
const CREDENTIALS = ['--username', LOGIN.username, '--password', LOGIN.password];
const helpers = process.env.PERFBOT_TEST_CREDENTIAL_HELPERS;
const hasPrograms = helpers && ['docker-registry', 'pass', 'podman'].every(findProgram);

/** A user with an empty home. */
function newUser(variables = {}) {
  const home = scratch();
  const env = { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, ...variables };
  const run = (program, ...args) => promisify(execFile)(program, args, { env, cwd: home });
  return {
    home,
    run,
    docker: (...args) => run('docker', `--host=unix://${engine.socket}`, ...args),
    configure(config) {
      mkdirSync(join(home, '.docker'), { recursive: true });
      writeFileSync(join(home, '.docker/config.json'), JSON.stringify(config));
    },
    /** Pulls the image, and removes it again. */
    async pull(image) {
      const sandbox = await createDockerBackend(engine.socket, 'test', { env });
      const pulled = await sandbox.prepare(image, () => {}, AbortSignal.timeout(120_000));
      await sandbox.removeImage(image);
      return pulled;
    },
  };
}

/** An image of a megabyte that only a new registry has. */
async function publish(login?) {
  const registry = await startRegistry(login);
  const image = `${registry.host}/team/tools:1`;
  const { home, run, docker, configure } = newUser();
  writeFileSync(join(home, 'noise'), randomBytes(1024 ** 2));
  await run('tar', '-cf', 'image.tar', 'noise');
  const id = (await docker('import', 'image.tar', image)).stdout.trim();
  configure({ auths: { [registry.host]: { auth: Buffer.from(Object.values(LOGIN).join(':')).toString('base64') } } });
  await docker('push', image);
  await docker('rmi', image);
  return { registry, host: registry.host, image, pulled: { id, wasPulled: true } };
}

describe.skipIf(!hasEngine || !hasPrograms)('a pull', () => {
  test('of a public image needs no login, even where the saved ones are broken', async () => {
    const { image, pulled } = await publish();
    const user = newUser();
    expect(await user.pull(image)).toMatchObject(pulled);
    user.configure({ credsStore: 'uninstalled' });
    expect(await user.pull(image)).toMatchObject(pulled);
    await expect(user.pull(`${image}0`)).rejects.toThrow('manifest unknown');
  });

  test('of a public image outlasts an outdated login', async () => {
    const { host: behind, pulled } = await publish();
    // As on Docker Hub: anyone gets a token, unless they send a wrong password.
    let refusals = 0;
    const hub = createServer(({ url, headers }, response) => {
      if (url === '/v2/')
        response.writeHead(401, { 'www-authenticate': `Bearer realm="http://${headers.host}/token"` });
      else if (url.startsWith('/v2/')) response.writeHead(307, { location: `http://${behind}${url}` });
      else if (headers.authorization) [response.statusCode, refusals] = [401, refusals + 1];
      response.end(response.statusCode === 200 ? '{"token":"anyone"}' : '{"details":"incorrect username or password"}');
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void hub.close());
    await once(hub, 'listening');
    const host = `127.0.0.1:${hub.address().port}`;
    const user = newUser();
    user.configure({ auths: { [host]: LOGIN } });
    expect(await user.pull(`${host}/team/tools:1`)).toMatchObject(pulled);
    expect(refusals).toBeGreaterThan(0);
  });

  test('of a private image uses what `docker login` or `podman login` saved, and says what is amiss', async () => {
    const { host, image, pulled } = await publish(LOGIN);
    const user = newUser();
    await expect(user.pull(image)).rejects.toThrow(`If it is private, run \`docker login ${host}\``);
    user.configure({ auths: { [host]: { username: 'bot', password: 'outdated' } } });
    await expect(user.pull(image)).rejects.toThrow('The saved login was sent.');
    user.configure({ credHelpers: { [host]: 'uninstalled' } });
    await expect(user.pull(image)).rejects.toThrow('docker-credential-uninstalled is not on the PATH.');

    for (const user of [newUser(), newUser({ DOCKER_CONFIG: scratch() })]) {
      await user.docker('login', ...CREDENTIALS, host);
      expect(await user.pull(image)).toMatchObject(pulled);
    }
    const podman = newUser();
    const storage = ['--root=data', '--runroot=run', `--tmpdir=${podman.home}/tmp`, '--storage-driver=vfs'];
    await podman.run('podman', ...storage, 'login', '--tls-verify=false', ...CREDENTIALS, `${host}/team`);
    expect(await podman.pull(image)).toMatchObject(pulled);
  });

  test('asks a credential helper', async () => {
    const { host, image, pulled } = await publish(LOGIN);
    const user = newUser({ PATH: `${helpers}:${process.env.PATH}` });
    onTestFinished(() => user.run('gpgconf', '--kill', 'gpg-agent').then(() => {}));
    await user.run('gpg', '--batch', '--passphrase=', '--quick-generate-key', 'bot', 'future-default');
    await user.run('pass', 'init', 'bot');
    user.configure({ credsStore: 'pass' });
    await expect(user.pull(image)).rejects.toThrow('If it is private');
    await user.docker('login', ...CREDENTIALS, host);
    expect(JSON.parse(readFileSync(join(user.home, '.docker/config.json'))).auths).toEqual({ [host]: {} });
    expect(await user.pull(image)).toMatchObject(pulled);
    user.configure({ credsStore: 'uninstalled', credHelpers: { [host]: 'pass' } });
    expect(await user.pull(image)).toMatchObject(pulled);
  });

  test('that is cut off midway names the cause, and the next one works', async () => {
    const { registry, image, pulled } = await publish();
    registry.cutAfter = 20_000;
    await expect(newUser().pull(image)).rejects.toThrow(/pulling it failed: .*(EOF|connection reset)/);
    registry.cutAfter = Number.POSITIVE_INFINITY;
    expect(await newUser().pull(image)).toMatchObject(pulled);
  });
});
