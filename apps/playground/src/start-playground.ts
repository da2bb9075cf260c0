import { generateKeyPair } from 'node:crypto';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { createRepository } from './actions/repositories.js';
import { Git } from './git/git.js';
import { repositoryHandle } from './handles/repository.js';
import { createServer } from './http-server.js';
import { Model } from './model/model.js';
import type { Account, App, Team } from './model/records.js';
import { workflowRunHandle } from './model/workflow-runs.js';
import { found } from './refusal.js';
import type {
  AppPermissions,
  Delivery,
  Fault,
  Observation,
  PlaygroundOptions,
  RepositoryOptions,
  WorkflowRun,
} from './types.js';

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

/**
 * A running stand-in for GitHub. Methods that take `as` act as that person and are refused where GitHub would refuse.
 * Each action resolves once its webhooks have been answered, have failed, or are being held.
 */
export type Playground = Awaited<ReturnType<typeof startPlayground>>;

export async function startPlayground(options: PlaygroundOptions) {
  const [git, app] = await Promise.all([Git.find(), createApp(options)]);
  await mkdir(options.dataDir, { recursive: true });
  const dir = await mkdtemp(join(resolve(options.dataDir), 'repositories-'));

  const model = new Model(app, git, dir, options);
  const { watchers, deliveries } = model;
  const server = createServer(model);
  const close = async (): Promise<void> => {
    watchers.close();
    await Promise.all([server.close(), deliveries.close()]);
    await model.exclusively(() => rm(dir, { recursive: true, force: true }));
  };
  model.url = await server.listen({ host: '127.0.0.1', port: options.port ?? 0 }).catch(async (error) => {
    await close();
    throw error;
  });

  const { clientId, clientSecret } = model.userGrants;
  const webhookSecret = deliveries.secret;
  return {
    /** The root of the pages and of the git URLs, with no slash at the end. */
    url: model.url,
    /** `${url}/api/v3`: Octokit's `baseUrl`. */
    apiUrl: model.apiUrl,
    app: { id: app.id, slug: app.slug, privateKey: app.privateKey, webhookSecret, clientId, clientSecret },
    /** Until there is an address, deliveries are recorded as failed, with status 0. */
    setWebhookUrl(url: string): void {
      deliveries.url = new URL(url).href;
    },
    /** The one address to which people who sign in are sent back. */
    setCallbackUrl(url: string): void {
      model.userGrants.callbackUrl = new URL(url).href;
    },
    /** A personal access token, which can do what that person can. */
    createToken: (login: string) => model.tokens.issuePersonal(model.person(login)),
    /** Ends the life of the tokens that this person has given the App by signing in. */
    revokeAuthorization: (login: string) => model.userGrants.revoke(model.person(login)),

    addUser: (login: string, { type = 'User' }: { type?: 'User' | 'Bot' } = {}) => model.addAccount(login, type),
    addOrganization: (login: string) => model.addAccount(login, 'Organization'),
    /** Creates the team or replaces its members. `pending` people are invited, and have not accepted. */
    addTeam: (organization: string, slug: string, members: string[], { pending = [] as string[] } = {}) =>
      addTeam(model, organization, slug, members, pending),
    /** `fullName` is `owner/name`, and the owner must have been added. */
    createRepository: (fullName: string, settings: RepositoryOptions = {}) =>
      model.exclusively(async () => repositoryHandle(model, await createRepository(model, fullName, settings))),

    /** Resolves with the probe's first truthy value. It is called now, and after every change, request and delivery. */
    waitFor: <T>(probe: () => T, { timeoutMs = 30_000 } = {}) => watchers.waitFor(probe, timeoutMs),

    /** Every attempt, oldest first. */
    deliveries: () => deliveries.attempts.map(publicDelivery),
    redeliver: async (guid: string) => publicDelivery(await deliveries.redeliver(guid)),
    /** Payloads are still made when things happen, but wait for `releaseDeliveries`. */
    holdDeliveries: () => deliveries.hold(),
    /** Sends what was held, one after another, and stops holding. */
    releaseDeliveries: ({ order }: { order?: 'oldest-first' | 'newest-first' } = {}) =>
      deliveries.release(order === 'newest-first'),

    /** The playground runs no workflow's steps. `runner` is given each run that is dispatched, to do that. */
    setRunner(runner: (run: WorkflowRun) => void): void {
      model.runner = (run) => runner(workflowRunHandle(model.url, run));
    },

    failNext: (fault: Fault) => model.faults.add(fault),
    /** Ends the life of every installation token given out so far. */
    expireTokens: () => model.tokens.expireAll(),
    /** Returns a function that stops the observer. */
    observe: (observer: (observation: Observation) => void) => watchers.on('observation', observer),
    close,
  };
}

/** Making a key takes longer than all the rest of a start, so a process makes only one. */
let keys: Promise<{ publicKey: string; privateKey: string }> | undefined;

async function createApp(options: PlaygroundOptions): Promise<App> {
  const { appSlug: slug = 'perfbot', appPermissions = defaultPermissions, appPrivateTo: privateTo = null } = options;
  keys ??= promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
  });
  const bot: Account = { id: appId, login: `${slug}[bot]`, type: 'Bot', teams: new Map() };
  const permissions: AppPermissions = { metadata: 'read', ...appPermissions };
  return { id: appId, slug, bot, permissions, events, privateTo, ...(await keys), createdAt: new Date() };
}

function addTeam(model: Model, organization: string, slug: string, active: string[], pending: string[]): void {
  const account = model.account(organization);
  const { teams } = found(
    account?.type === 'Organization' ? account : null,
    `There is no organisation named ${organization}`,
  );
  const members: Team['members'] = new Map();
  for (const login of pending) members.set(model.person(login), 'pending');
  for (const login of active) members.set(model.person(login), 'active');
  teams.set(slug.toLowerCase(), { id: model.nextId(), members });
}

function publicDelivery({ id, guid, event, action, redelivery, statusCode, headers, body }: Delivery): Delivery {
  return { id, guid, event, action, redelivery, statusCode, headers: { ...headers }, body };
}
