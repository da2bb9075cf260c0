// Runs on a machine that was made for one job, with nothing but Node and tar: joins the server, gets perfbot from it, and
// runs the worker. It needs PERFBOT_SERVER_URL, PERFBOT_MACHINE and, except on GitHub Actions, PERFBOT_MACHINE_TOKEN.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';

const PATIENCE_MS = 10 * 60_000;
const CALL_MS = 5 * 60_000;

const { env } = process;
const { PERFBOT_MACHINE: name, PERFBOT_MACHINE_TOKEN: token } = env;
const serverUrl = env.PERFBOT_SERVER_URL?.replace(/\/+$/, '');
const api = `${serverUrl}/api/machine`;
/** It stays in this process: no file, variable or argument has it. */
const credential = `pbm_${randomBytes(32).toString('base64url')}`;

class Refusal extends Error {}

/** Repeats the step while the other end is away. */
async function retry(step) {
  const end = Date.now() + PATIENCE_MS;
  for (let pauseMs = 250; ; pauseMs = Math.min(2 * pauseMs, 10_000)) {
    try {
      return await step();
    } catch (error) {
      if (error instanceof Refusal || Date.now() > end) throw error;
      console.error(`${error.cause?.message || error.message}. Trying again.`);
      await sleep(pauseMs);
    }
  }
}

async function call(url, bearer, body) {
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${bearer}`, ...(body && { 'content-type': 'application/json' }) },
    body: body && JSON.stringify(body),
    redirect: 'manual',
    signal: AbortSignal.timeout(CALL_MS),
  });
  const bytes = Buffer.from(await response.arrayBuffer());
  if (response.ok) return bytes;
  const mayPass = response.status >= 500 || [408, 429].includes(response.status);
  throw new (mayPass ? Error : Refusal)(`${url.split('?')[0]} answered ${response.status}: ${bytes.subarray(0, 300)}`);
}

async function getProof() {
  if (token) return token;
  const { ACTIONS_ID_TOKEN_REQUEST_URL: url, ACTIONS_ID_TOKEN_REQUEST_TOKEN: bearer } = env;
  if (!url) throw new Refusal('PERFBOT_MACHINE_TOKEN is not set, and this is no workflow with id-token: write.');
  return JSON.parse(await call(`${url}&audience=${encodeURIComponent(`${api}/${name}`)}`, bearer)).value;
}

async function runWorker({ jobId, secondsLeft, env: settings }) {
  const deadline = Date.now() + secondsLeft * 1000;
  setTimeout(() => {
    console.error('This machine has reached its deadline.');
    process.exit(1);
  }, secondsLeft * 1000).unref();
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 18))
    throw new Error(`perfbot needs Node 20.18 or later, and this machine has ${process.version}.`);

  const dir = mkdtempSync(join(tmpdir(), 'perfbot-machine-'));
  process.on('exit', () => {
    try {
      rmSync(dir, { recursive: true, force: true });
    } catch {
      // Windows keeps a library that this process has loaded. It goes with the machine.
    }
  });
  const input = await retry(() => call(`${api}/perfbot.tar.gz`, credential));
  // With no path among its arguments, since some of Windows's tars take a drive for a host.
  execFileSync('tar', ['-xzf', '-'], { cwd: dir, input });

  for (const variable of Object.keys(env))
    if (/^(PERFBOT_MACHINE_TOKEN$|ACTIONS_)/.test(variable)) delete env[variable];
  Object.assign(env, settings);
  const { work } = await import(pathToFileURL(join(dir, 'apps/cli/dist/machine-worker.js')));
  await work({ serverUrl, name, credential, jobId, deadline }, env);
}

try {
  if (!serverUrl || !name) throw new Error('PERFBOT_SERVER_URL and PERFBOT_MACHINE must be set.');
  const welcome = await retry(async () => call(`${api}/join`, '-', { name, proof: await getProof(), credential }));
  await runWorker(JSON.parse(welcome)).catch(async (error) => {
    await call(`${api}/leave`, credential, { fault: error.message }).catch(() => {});
    throw error;
  });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
