import { createSign, generateKeyPairSync } from 'node:crypto';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { at, refusal, setScene, statusOf } from './scene.js';

function jwt(key, claims, alg = 'RS256') {
  const signed = [{ alg }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${signed}.${createSign('sha256').update(signed).sign(key, 'base64url')}`;
}

describe('the App', () => {
  it('describes itself and its installations', async () => {
    const { playground, app, repo, octokit } = await setScene({}, { appSlug: 'bench' });
    const own = await playground.createRepository('maintainer/own');
    await playground.createRepository('acme/plain', { installed: false });
    const get = async (route, parameters?) => (await app.octokit.request(`GET ${route}`, parameters)).data;

    expect(await get('/app')).toMatchObject({ id: playground.app.id, slug: 'bench', installations_count: 2 });
    expect((await get('/app/installations')).map(({ id }) => id)).toEqual([repo.installationId, own.installationId]);
    expect(await get(`/app/installations/${own.installationId}`)).toMatchObject({ target_type: 'User' });
    expect((await get('/repos/{owner}/{repo}/installation', at)).account.login).toBe('acme');
    expect(await statusOf(get('/repos/acme/plain/installation'))).toBe(404);
    expect((await octokit.request('GET /installation/repositories')).data).toMatchObject({
      total_count: 1,
      repositories: [{ full_name: 'acme/widgets' }],
    });
  });

  it('is known only by a JWT that is signed with its key and in date', async () => {
    const { playground, withToken, mintToken } = await setScene();
    const { id, privateKey } = playground.app;
    const now = Math.floor(Date.now() / 1000);
    const claims = { iss: id, iat: now - 60, exp: now + 300 };
    const ask = (token?) => withToken(token).request('GET /app');

    expect((await ask(jwt(privateKey, claims))).status).toBe(200);
    for (const token of [
      undefined,
      (await mintToken()).token,
      jwt(generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey, claims),
      jwt(privateKey, claims, 'HS256'),
      jwt(privateKey, { ...claims, iss: id + 1 }),
      jwt(privateKey, { ...claims, exp: now - 1 }),
      jwt(privateKey, { ...claims, exp: now + 3600 }),
      jwt(privateKey, { ...claims, iat: now + 200 }),
    ]) {
      expect(await statusOf(ask(token))).toBe(401);
    }
    expect(await statusOf(withToken(jwt(privateKey, claims)).request('GET /repos/acme/widgets'))).toBe(401);
  });
});

describe('an installation token', () => {
  it('has the long form and ends after an hour, on request, or with the installation', async () => {
    const { playground, repo, mintToken, withToken } = await setScene();
    const ask = ({ token }) => withToken(token).request('GET /repos/acme/widgets');
    const first = await mintToken();
    expect(first.token).toMatch(/^ghs_\d+_[\w-]+\.[\w-]{200,}\.[\w-]+$/);
    expect((await ask(first)).status).toBe(200);

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_601_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await statusOf(ask(first))).toBe(401);

    const second = await mintToken();
    playground.expireTokens();
    expect(await statusOf(ask(second))).toBe(401);

    const third = await mintToken();
    repo.setInstalled(false);
    expect(await statusOf(ask(third))).toBe(401);
  });

  it('can be narrowed to repositories and permissions, and never widened', async () => {
    const { playground, repo, mintToken, withToken } = await setScene({ private: true });
    await playground.createRepository('acme/secret', { private: true });
    await repo.openIssue({ as: 'maintainer', title: 'Slow' });
    const narrow = await mintToken({ repositories: ['widgets'], permissions: { contents: 'read' } });
    const { request } = withToken(narrow.token);

    expect(narrow).toMatchObject({
      permissions: { contents: 'read', metadata: 'read' },
      repositories: [{ id: repo.id }],
    });
    expect((await request('GET /repos/acme/widgets/commits/main')).status).toBe(200);
    expect(await statusOf(request('GET /repos/acme/secret'))).toBe(404);
    expect(await statusOf(request('GET /repos/acme/widgets/issues/1'))).toBe(403);
    const denied = await refusal(request('POST /repos/acme/widgets/issues/1/comments', { body: 'Hi' }));
    expect(denied.response.headers['x-accepted-github-permissions']).toBe('issues=write');

    expect(await statusOf(mintToken({ permissions: { contents: 'write' } }))).toBe(422);
    expect(await statusOf(mintToken({ repositories: ['missing'] }))).toBe(422);
    expect((await mintToken({ repository_ids: [repo.id] })).repositories).toHaveLength(1);
  });

  it('reads a public repository that lacks the App, and writes nothing there', async () => {
    const { playground, octokit, withToken } = await setScene({ private: true });
    await playground.createRepository('stranger/open', { installed: false });

    expect((await octokit.request('GET /repos/stranger/open')).data.private).toBe(false);
    expect(await statusOf(octokit.request('POST /repos/stranger/open/issues', { title: 'Hi' }))).toBe(403);
    expect(await statusOf(withToken().request('POST /repos/stranger/open/issues', { title: 'Hi' }))).toBe(401);
    expect(await statusOf(withToken().request('GET /repos/acme/widgets'))).toBe(404);
  });

  it('needs the permission for pull requests to comment on one', async () => {
    const { api, openPull } = await setScene({}, { appPermissions: { issues: 'write', pull_requests: 'read' } });
    await openPull();
    expect(await statusOf(api('POST /issues/1/comments', { body: 'Hi' }))).toBe(403);
  });
});

describe('people', () => {
  it('have the permission that their role maps to', async () => {
    const { playground, repo, api, octokit } = await setScene();
    const permission = (username) => api('GET /collaborators/{username}/permission', { username });
    for (const [role, mapped] of Object.entries({
      admin: 'admin',
      maintain: 'write',
      write: 'write',
      triage: 'read',
    })) {
      repo.setPermission('contributor', role);
      expect(await permission('Contributor')).toMatchObject({ permission: mapped, role_name: role });
    }
    expect((await permission('stranger')).permission).toBe('read');
    expect(await statusOf(permission('nobody'))).toBe(404);

    await playground.createRepository('acme/secret', { private: true });
    const { data } = await octokit.request('GET /repos/acme/secret/collaborators/stranger/permission');
    expect(data.permission).toBe('none');
  });

  it('are active, pending or absent in a team, for a token that may read members', async () => {
    const { playground, octokit, mintToken, withToken } = await setScene();
    playground.addTeam('acme', 'perf', ['maintainer'], { pending: ['contributor'] });
    const membership = (login, client = octokit) => client.request(`GET /orgs/acme/teams/perf/memberships/${login}`);

    expect((await membership('maintainer')).data.state).toBe('active');
    expect((await membership('contributor')).data.state).toBe('pending');
    expect(await statusOf(membership('stranger'))).toBe(404);
    const { token } = await mintToken({ permissions: { contents: 'read' } });
    expect(await statusOf(membership('maintainer', withToken(token)))).toBe(403);
  });

  it('are refused what GitHub would refuse them, with the reason', async () => {
    const { playground, repo, openPull } = await setScene();
    const pull = await openPull();
    const { id } = await pull.comment({ as: 'maintainer', body: 'Mine' });

    await expect(repo.commit({ as: 'stranger' })).rejects.toThrow('stranger has no write access to acme/widgets');
    await expect(pull.merge({ as: 'stranger' })).rejects.toThrow('no write access');
    await expect(pull.editComment({ as: 'stranger', id, body: 'Yours' })).rejects.toThrow('no write access');
    await expect(pull.comment({ as: 'nobody', body: 'Hi' })).rejects.toThrow('no user named nobody');
    await expect(repo.commit({ as: 'maintainer', files: { '../x': '' } })).rejects.toThrow('not a path');
    await expect(repo.openPull({ as: 'stranger', head: 'faster' })).rejects.toThrow('already exists');
    await expect(repo.openPull({ as: 'stranger', head: 'main' })).rejects.toThrow('No commits between');
    await expect(playground.createRepository('acme/Widgets')).rejects.toThrow('already exists');
    expect(() => playground.addUser('two words')).toThrow("can't be a login");
  });
});
