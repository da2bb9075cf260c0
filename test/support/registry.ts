import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/**
 * Debian's registry behind a port on loopback, until the test ends. With a login, it serves nobody else. Once `cutAfter`
 * is set, a connection is broken off after that many bytes.
 */
export async function startRegistry(login?: { username: string; password: string }) {
  const dir = mkdtempSync(join(tmpdir(), 'perfbot-registry-'));
  const [socket, config, path] = ['socket', 'config.yml', 'htpasswd'].map((name) => join(dir, name));
  if (login) {
    const bcrypt = ['-e', 'print crypt(shift, shift)', login.password, `$2b$04$${'.'.repeat(22)}`];
    writeFileSync(path, `${login.username}:${execFileSync('perl', bcrypt)}\n`);
  }
  const settings = {
    version: 0.1,
    storage: { inmemory: {} },
    http: { net: 'unix', addr: socket },
    ...(login && { auth: { htpasswd: { realm: 'test', path } } }),
  };
  writeFileSync(config, JSON.stringify(settings));
  const program = spawn('docker-registry', ['serve', config], { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(program, 'exit');
  const registry = { host: '', cutAfter: Number.POSITIVE_INFINITY };
  const front = createServer((client) => {
    const back = connect(socket);
    const end = () => [client, back].map((side) => side.destroy());
    client.on('error', end).pipe(back).on('error', end).pipe(client);
    back.on('data', () => back.bytesRead > registry.cutAfter && end());
  });
  onTestFinished(async () => {
    front.close();
    program.kill();
    await exited;
    rmSync(dir, { recursive: true });
  });
  await new Promise((resolve, reject) => {
    program.stderr.on('data', (text) => /listening on/.test(text) && resolve(undefined));
    exited.then(() => reject(new Error('docker-registry did not start')), reject);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  registry.host = `127.0.0.1:${front.address().port}`;
  return registry;
}
