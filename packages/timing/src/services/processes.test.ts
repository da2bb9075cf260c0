import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { isUnix } from '../../../../test/support/system.js';

const SERVER = `const server = require('node:net').createServer().listen(0, '127.0.0.1', () =>
  require('node:fs').writeFileSync('port', String(server.address().port)));
setTimeout(process.exit, 30_000);`;

/** Prints the status with which the command has ended, if it seems to have while its server is up. */
const AS_ON_MACOS = `use Processes; use Time::HiRes; $System::IS_LINUX = 0;
my ($verb, $line) = @ARGV;
Processes->can($verb)->({ line => $line, output => 'output', is_wanted => sub { 1 } });
Processes::pause() until -s 'port';
select(undef, undef, undef, 0.1);
print((Processes::ended())[1]);
Processes::stop();`;

test.skipIf(!isUnix).each([
  ['start', '"$NODE" server.cjs'],
  ['start', '"$NODE" server.cjs &'],
  ['start', '"$NODE" server.cjs & until [ -s port ]; do sleep 0.01; done'],
  ['run', '"$NODE" server.cjs &'],
])('where no process adopts orphans, the server of %s `%s` runs until it is stopped', async (verb, line) => {
  const cwd = mkdtempSync(join(tmpdir(), 'perfbot-processes-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'server.cjs'), SERVER);
  const args = ['-I', fileURLToPath(new URL('generator', import.meta.url)), '-e', AS_ON_MACOS, verb, line];
  const env = { PATH: process.env.PATH, NODE: process.execPath };
  expect((await promisify(execFile)('perl', args, { cwd, env })).stdout).toBe('');
  const socket = connect(Number(readFileSync(join(cwd, 'port'), 'utf8')), '127.0.0.1');
  onTestFinished(() => void socket.destroy());
  await expect(once(socket, 'connect')).rejects.toThrow('ECONNREFUSED');
});
