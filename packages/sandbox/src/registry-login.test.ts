import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isUnix } from '../../../test/support/system.js';
import { findLogin } from './registry-login.js';

const DOCKER = '.docker/config.json';
const entry = (username) => ({ auth: btoa(`${username}:a:b`) });
const fileOf = (username) => ({ auths: { 'ghcr.io': entry(username) } });

/** `paths` are variables that name a place in the home. */
function loginFor(image, files, paths = {}) {
  const home = mkdtempSync(join(tmpdir(), 'perfbot-login-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o700 });
  }
  const variables = Object.entries({ HOME: '.', PATH: 'bin', XDG_RUNTIME_DIR: 'run', ...paths });
  const env = Object.fromEntries(variables.map(([name, path]) => [name, join(home, path)]));
  return findLogin(image, env, new AbortController().signal);
}

test.each([
  ['node:22', 'https://index.docker.io/v1/'],
  ['acme/tools', 'https://index.docker.io/v1/'],
  ['index.docker.io/acme/tools', 'https://index.docker.io/v1/'],
  ['ghcr.io', 'https://index.docker.io/v1/'],
  ['python:3', 'docker.io/library/python'],
  ['ghcr.io/other/tools@sha256:00', 'https://ghcr.io'],
  ['ghcr.io/acme/tools:1', 'ghcr.io/acme'],
  ['ghcr.io/acme-fork/tools', 'https://ghcr.io'],
  ['localhost:5000/tools:1', 'localhost:5000'],
  ['localhost/tools', undefined],
  ['localhost:500/tools', undefined],
  ['ghcr.io.example.com/acme/tools', undefined],
])('%s gets the login of %s', async (image, key) => {
  const keys = [
    'https://index.docker.io/v1/',
    'docker.io/library/python',
    'https://ghcr.io',
    'ghcr.io/acme',
    'localhost:5000',
  ];
  const auths = Object.fromEntries(keys.map((username) => [username, { username, password: 'secret' }]));
  expect((await loginFor(image, { [DOCKER]: { auths } }))?.username).toBe(key);
});

test.each([
  [{ [DOCKER]: fileOf('right'), 'run/containers/auth.json': fileOf('wrong') }, {}],
  [{ [DOCKER]: `\uFEFF${JSON.stringify(fileOf('right'))}\r\n` }, {}],
  [{ [DOCKER]: fileOf('wrong'), 'other/config.json': fileOf('right') }, { DOCKER_CONFIG: 'other' }],
  [{ [DOCKER]: fileOf('wrong'), 'named.json': fileOf('right') }, { REGISTRY_AUTH_FILE: 'named.json' }],
  [{ [DOCKER]: '', 'run/containers/auth.json': fileOf('right') }, {}],
  [{ [DOCKER]: '{', '.config/containers/auth.json': fileOf('right') }, {}],
])('the first file that has a login gives it: %#', async (files, paths) => {
  const login = await loginFor('ghcr.io/tools', files, paths);
  expect(login).toEqual({ serveraddress: 'ghcr.io', username: 'right', password: 'a:b' });
});

test.runIf(isUnix)('an identity token is sent as one, from a file or a helper', async () => {
  const auths = { 'docker.io': { ...entry('0000'), identitytoken: 'token' } };
  const helper = `#!/bin/sh\nread -r url; [ "$url" = https://index.docker.io/v1/ ] && echo '{"Username":"<token>","Secret":"token"}'`;
  for (const config of [{ auths }, { credsStore: 'cloud' }]) {
    const login = await loginFor('node', { [DOCKER]: config, 'bin/docker-credential-cloud': helper });
    expect(login).toEqual({ serveraddress: 'https://index.docker.io/v1/', identitytoken: 'token' });
  }
});

test.runIf(isUnix).each([
  ['{"auths": hunter2}', 'it is not a JSON object.'],
  [{ auths: { 'ghcr.io': 'hunter2' } }, 'it has no valid `auths.ghcr.io`.'],
  [{ auths: { 'ghcr.io': { auth: btoa('hunter2') } } }, 'the `auth` of ghcr.io is not USER:PASSWORD in base64.'],
  [{ credsStore: 'failing' }, '`docker-credential-failing get` failed for ghcr.io.'],
  [{ credsStore: 'garbled' }, 'the answer of docker-credential-garbled is not a JSON object.'],
])('%j is refused by name, and no secret is quoted', async (config, cause) => {
  const { message } = await loginFor('ghcr.io/tools', {
    [DOCKER]: config,
    'bin/docker-credential-failing': '#!/bin/sh\necho hunter2; exit 1',
    'bin/docker-credential-garbled': '#!/bin/sh\necho hunter2',
  }).catch((error) => error);
  expect(message.replace(/\/\S*\.docker\//, '')).toBe(`Can't use the logins in config.json: ${cause}`);
});
