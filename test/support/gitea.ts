// A real Gitea on loopback, and the people who use it. It is set to ask nothing of any other host.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import { freePort } from '../faults/service.mjs';

/** Set by `npm run verify`, which installs it. */
const PROGRAM = process.env.PERFBOT_TEST_GITEA;
export const hasGitea = Boolean(PROGRAM);

export const PASSWORD = 'the-password-of-all';
export const BOT_SCOPES = ['write:issue', 'write:organization', 'write:repository', 'write:user'];
const run = promisify(execFile);

const configuration = (dir, port) => `
WORK_PATH = ${dir}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1000$50
[oauth2]
JWT_SIGNING_ALGORITHM = HS256
ACCESS_TOKEN_EXPIRATION_TIME = 60
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
DELIVER_TIMEOUT = 30
[api]
MAX_RESPONSE_ITEMS = 4
DEFAULT_GIT_TREES_PER_PAGE = 2
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[i18n]
LANGS = en-US
NAMES = English
[log]
LEVEL = error
`;

/** `root` administers the site. `bot`, `writer`, `reader` and `stranger` have ordinary accounts. */
export async function startGitea(moreConfiguration = '') {
  const dir = await mkdtemp(join(tmpdir(), 'perfbot-gitea-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  // Each push starts the program again for every hook, which Go's collector and threads make dearer.
  const env = { PATH: process.env.PATH, HOME: dir, GIT_CONFIG_NOSYSTEM: '1', GOGC: '400', GOMAXPROCS: '1' };
  const config = ['--config', join(dir, 'app.ini')];
  await writeFile(config[1], configuration(dir, port) + moreConfiguration);
  const server = spawn(PROGRAM, [...config, 'web'], { env, stdio: 'ignore' });
  const exited = once(server, 'exit');

  async function close() {
    server.kill('SIGKILL');
    await exited;
    await rm(dir, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Throws unless it succeeds. */
  async function api(as, route, body = undefined) {
    const [method, path] = route.split(' ');
    const headers = { authorization: `Basic ${btoa(`${as}:${PASSWORD}`)}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${route}: ${response.status} ${text}`);
    return JSON.parse(text || 'null');
  }

  const addUser = (username) =>
    api('root', 'POST /admin/users', {
      username,
      email: `${username}@example.com`,
      password: PASSWORD,
      must_change_password: false,
    });

  /** `levels` are by the part of a repository, such as `code`. */
  async function addTeam(org, name, levels, members) {
    const units_map = Object.fromEntries(Object.entries(levels).map(([unit, level]) => [`repo.${unit}`, level]));
    const team = await api('root', `POST /orgs/${org}/teams`, { name, units_map, includes_all_repositories: true });
    for (const login of members) await api('root', `PUT /teams/${team.id}/members/${login}`);
    return team;
  }

  /** `bot` is among its owners. Its team `core` may write to all of its repositories, and has `writer` in it. */
  async function addOrganization(username, visibility = 'public') {
    await api('bot', 'POST /orgs', { username, visibility });
    await addTeam(username, 'core', { code: 'write', issues: 'write', pulls: 'write' }, ['writer']);
  }

  let tokens = 0;
  const createToken = async (as, scopes) =>
    (await api(as, `POST /users/${as}/tokens`, { name: `token ${++tokens}`, scopes })).sha1;

  const remoteOf = (as, fullName) => `${url.replace('//', `//${as}:${PASSWORD}@`)}/${fullName}.git`;

  /** `reader` may read it. Its first commit has the files, and with null it has none. */
  async function createRepository(
    fullName,
    { files = { 'README.md': 'Widgets' }, isPrivate = true, by = 'writer' } = {},
  ) {
    const [owner, name] = fullName.split('/');
    await api('root', `POST /admin/users/${owner}/repos`, { name, private: isPrivate });
    const own = (as, route, body = undefined) => api(as, route.replace(/^(\w+) ?/, `$1 /repos/${fullName}`), body);
    await own('root', 'PUT /collaborators/reader', { permission: 'read' });
    const cwd = await mkdtemp(join(dir, 'clone-'));
    const identity = ['-c', `user.name=${by}`, '-c', `user.email=${by}@example.com`];
    const git = async (...args) => (await run('git', [...identity, ...args], { cwd, env })).stdout.trim();
    const push = (refspec, as = by, to = fullName) => git('push', '--quiet', remoteOf(as, to), refspec);

    /** Only in the clone. A new branch starts from `main`. */
    async function record(branch, changes) {
      if ((await git('branch', '--show-current')) !== branch)
        await git('checkout', '--quiet', branch).catch(() => git('checkout', '--quiet', '-b', branch, 'main'));
      for (const [path, content] of Object.entries(changes)) {
        await mkdir(dirname(join(cwd, path)), { recursive: true });
        await writeFile(join(cwd, path), content);
      }
      await git('add', '--all');
      await git('commit', '--quiet', '--message', `Change ${Object.keys(changes).join(', ')}`);
      return git('rev-parse', 'HEAD');
    }

    await git('init', '--quiet', '--initial-branch=main');
    const repository = {
      url: `${url}/${fullName}`,
      api: own,
      git,
      push,
      record,
      async commit(branch, changes) {
        const commit = await record(branch, changes);
        await push(branch);
        // Gitea learns of a branch a moment after the push.
        await vi.waitUntil(
          async () => (await own(by, `GET /branches/${branch}`).catch(() => null))?.commit.id === commit,
          30_000,
        );
        return commit;
      },
      openPull: async (as, head, body) =>
        (await own(as, 'POST /pulls', { head, base: 'main', title: 'A change', body })).number,
      openIssue: async (as, body) => (await own(as, 'POST /issues', { title: 'Slow', body })).number,
      comment: (as, number, body) => own(as, `POST /issues/${number}/comments`, { body }),
      async merge(number, Do = 'merge') {
        // It is refused until Gitea has looked for conflicts.
        await vi.waitFor(() => own(by, `POST /pulls/${number}/merge`, { Do }), { timeout: 30_000, interval: 200 });
        await git('checkout', '--quiet', 'main');
        await git('pull', '--quiet', remoteOf(by, fullName), 'main');
        return git('rev-parse', 'HEAD');
      },
      viewChecks: async (commit) =>
        ((await own(by, `GET /commits/${commit}/status`)).statuses ?? []).map((one) => `${one.context}: ${one.status}`),
    };
    if (files) await repository.commit('main', files);
    return repository;
  }

  /** Signs in and agrees as a browser would, and gives the address that it is sent back to. */
  async function authorize(as, address) {
    const cookies = new Map();
    async function visit(path, form = undefined) {
      const init = form && { method: 'POST', body: new URLSearchParams(form) };
      const headers = { cookie: [...cookies].map((pair) => pair.join('=')).join('; ') };
      const response = await fetch(new URL(path, url), { ...init, headers, redirect: 'manual' });
      for (const line of response.headers.getSetCookie()) cookies.set(...line.split(';')[0].split('='));
      return response;
    }
    await visit('/user/login', { user_name: as, password: PASSWORD });
    const page = await visit(address);
    if (page.status !== 200) return page.headers.get('location');
    const fields = [...(await page.text()).matchAll(/<input type="hidden" name="(\w+)" value="([^"]*)"/g)];
    const form = [...fields.map(([, ...field]) => field), ['granted', 'true']];
    return (await visit('/login/oauth/grant', form)).headers.get('location');
  }

  try {
    await vi.waitFor(() => fetch(`${url}/api/healthz`), { timeout: 90_000, interval: 100 });
    const account = `--admin --username root --email root@example.com --password ${PASSWORD} --must-change-password=false`;
    await run(PROGRAM, [...config, 'admin', 'user', 'create', ...account.split(' ')], { env });
    for (const login of ['bot', 'writer', 'reader', 'stranger']) await addUser(login);
    const token = await createToken('bot', BOT_SCOPES);
    const settings = (owner) => ({
      forge: 'gitea',
      url,
      name: 'Gitea',
      token,
      owners: [owner],
      webhookSecrets: ['secret'],
    });
    return {
      url,
      token,
      settings,
      api,
      addUser,
      addOrganization,
      addTeam,
      createToken,
      createRepository,
      authorize,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
