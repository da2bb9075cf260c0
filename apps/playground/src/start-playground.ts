import { generateKeyPair, randomBytes } from 'node:crypto';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { createRepository } from './actions/repositories.js';
import { Faults } from './api/faults.js';
import { RateLimits } from './api/rate-limits.js';
import type { AppPermissions, Delivery, Playground, PlaygroundOptions } from './contract.js';
import { Git } from './git/git.js';
import { repositoryHandle } from './handles/repository-handle.js';
import { createServer } from './http-server.js';
import { found } from './refusal.js';
import { Deliveries } from './webhooks/deliveries.js';
import type { Account, App, Team } from './world/records.js';
import { Watchers } from './world/watchers.js';
import { World } from './world/world.js';

const appId = 1;
const defaultPermissions: AppPermissions = {
  contents: 'read',
  members: 'read',
  issues: 'write',
  pull_requests: 'write',
  checks: 'write',
};
const events = [
  'check_run',
  'check_suite',
  'issue_comment',
  'issues',
  'pull_request',
  'pull_request_review',
  'pull_request_review_comment',
  'push',
];

export async function startPlayground(options: PlaygroundOptions): Promise<Playground> {
  const [git, app] = await Promise.all([Git.find(), createApp(options)]);
  const webhookSecret = randomBytes(24).toString('hex');
  await mkdir(options.dataDir, { recursive: true });
  const dir = await mkdtemp(join(resolve(options.dataDir), 'repositories-'));

  const watchers = new Watchers();
  const deliveries = new Deliveries(app.id, webhookSecret, watchers);
  const faults = new Faults();
  const rateLimits = new RateLimits(options.rateLimit);
  const world = new World(app, git, dir, watchers, deliveries, options.treeLimit ?? 100_000, rateLimits);
  world.accounts.set(app.bot.login.toLowerCase(), app.bot);

  const server = createServer(world, faults);
  const close = async (): Promise<void> => {
    watchers.close();
    await Promise.all([server.close(), deliveries.close()]);
    await world.exclusively(() => rm(dir, { recursive: true, force: true }));
  };
  try {
    world.url = await server.listen({ host: '127.0.0.1', port: options.port ?? 0 });
  } catch (error) {
    await close();
    throw error;
  }

  const { clientId, clientSecret } = world.userGrants;
  return {
    url: world.url,
    apiUrl: world.apiUrl,
    app: { id: app.id, slug: app.slug, privateKey: app.privateKey, webhookSecret, clientId, clientSecret },
    setWebhookUrl(url): void {
      deliveries.url = new URL(url).href;
    },
    setCallbackUrl(url): void {
      world.userGrants.callbackUrl = new URL(url).href;
    },
    createToken: (login) => world.tokens.issuePersonal(world.person(login)),
    revokeAuthorization: (login) => world.userGrants.revoke(world.person(login)),
    addUser: (login, { type = 'User' } = {}) => world.addAccount(login, type),
    addOrganization: (login) => world.addAccount(login, 'Organization'),
    addTeam: (organization, slug, members, { pending = [] } = {}) =>
      addTeam(world, organization, slug, members, pending),
    createRepository: (fullName, settings = {}) =>
      world.exclusively(async () => repositoryHandle(world, await createRepository(world, fullName, settings))),
    waitFor: (probe, { timeoutMs = 30_000 } = {}) => watchers.waitFor(probe, timeoutMs),
    deliveries: () => deliveries.attempts.map(publicDelivery),
    redeliver: async (guid) => publicDelivery(await deliveries.redeliver(guid)),
    holdDeliveries: () => deliveries.hold(),
    releaseDeliveries: ({ order } = {}) => deliveries.release(order === 'newest-first'),
    failNext: (fault) => faults.add(fault),
    expireTokens: () => world.tokens.expireAll(),
    observe: (observer) => watchers.observe(observer),
    close,
  };
}

async function createApp(options: PlaygroundOptions): Promise<App> {
  const { appSlug: slug = 'perfbot', appPermissions = defaultPermissions, appPrivateTo: privateTo = null } = options;
  const { publicKey, privateKey } = await promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
  });
  const bot: Account = { id: appId, login: `${slug}[bot]`, type: 'Bot', teams: new Map() };
  const permissions: AppPermissions = { metadata: 'read', ...appPermissions };
  return { id: appId, slug, bot, permissions, events, privateTo, publicKey, privateKey, createdAt: new Date() };
}

function addTeam(world: World, organization: string, slug: string, active: string[], pending: string[]): void {
  const account = world.account(organization);
  const { teams } = found(
    account?.type === 'Organization' ? account : null,
    `There is no organisation named ${organization}`,
  );
  const members: Team['members'] = new Map();
  for (const login of pending) members.set(world.person(login), 'pending');
  for (const login of active) members.set(world.person(login), 'active');
  teams.set(slug.toLowerCase(), { id: world.nextId(), members });
}

function publicDelivery({ id, guid, event, action, redelivery, statusCode, headers, body }: Delivery): Delivery {
  return { id, guid, event, action, redelivery, statusCode, headers: { ...headers }, body };
}
