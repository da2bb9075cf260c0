import { z } from 'zod';
import { timeSchema, toTimestamp } from '../common/schemas.js';
import { orNull } from '../common/status-error.js';
import type { PolledDelivery, RepositoryPoller } from '../forge.js';
import { type Repository, remoteIdOf } from '../model.js';
import { all, type Connection } from './connection.js';
import { openingKey } from './events.js';
import { readLoggedPushes, readMovedTips, type Tips } from './pushes.js';
import { RepositoryClient } from './repository-client.js';
import { issueSchema, pullSchema, timeOf } from './schemas.js';
import { commentDelivery, deliveryOf, isIntact, readPosts } from './texts.js';

/** Gitea notes a push only when its queue gets there, so each poll reads this far into the time of the last. */
const OVERLAP_MS = 60_000;
/** Opening a pull request takes several steps, each of which updates it. */
const OPENING_MS = 2000;

const stateSchema = z.object({ id: z.number(), created_at: timeSchema, updated_at: timeSchema });

/** A quiet repository costs two requests. */
export class GiteaPoller implements RepositoryPoller {
  readonly refusal = null;
  #tips: Tips | null = null;

  constructor(
    private readonly connection: Connection,
    public repository: Repository,
    private readonly ownLogin: () => Promise<string>,
  ) {}

  async poll(readUntil: number, inbox: Parameters<RepositoryPoller['poll']>[1]): Promise<number> {
    const client = new RepositoryClient(this.connection, this.repository);
    const since = readUntil - OVERLAP_MS;
    const add = (found: PolledDelivery): unknown => inbox.has(found.guid) || inbox.add(found);
    const { data, headers } = await client.send('GET');
    const { id, created_at: createdAt, updated_at: pushedAt } = stateSchema.parse(data);
    // Its name has passed to another, and the next listing brings the new one.
    if (id !== remoteIdOf(this.repository.id)) return readUntil;

    // What can't be read must not hide the rest.
    const failures: unknown[] = [];
    async function addAll(reading: Promise<PolledDelivery[] | null>): Promise<void> {
      await reading.then((found) => found?.forEach(add)).catch((error: unknown) => failures.push(error));
    }
    if (this.#tips === null || pushedAt >= since) await addAll(this.#ofPushes(client, since));

    // A text that is older than its repository came with a migration, and was said somewhere else.
    const textsSince = Math.max(since, createdAt);
    // A repository may have neither issues nor pull requests.
    const listing = client.list('GET /issues', { state: 'all', since: toTimestamp(textsSince) }, issueSchema);
    for (const issue of ((await orNull(all(listing), 403, 404)) ?? []).reverse())
      await addAll(orNull(this.#ofThread(client, issue, textsSince), 404));
    if (failures.length > 0) throw failures[0];
    return Date.parse(headers.get('date') ?? '') || readUntil;
  }

  async #ofPushes(client: RepositoryClient, since: number): Promise<PolledDelivery[]> {
    const logged = await readLoggedPushes(client, since);
    const { tips, pushes } = await readMovedTips(client, this.#tips, since);
    this.#tips = tips;
    return [...logged, ...pushes].map((push) =>
      deliveryOf(client.repository, `push-${push.ref}-${push.after}`, 'push', push),
    );
  }

  async #ofThread(client: RepositoryClient, issue: z.infer<typeof issueSchema>, since: number) {
    const { repository } = client;
    const { number, state, created_at, updated_at } = issue;
    const pull = issue.pull_request ? await client.request('GET /pulls/{number}', { number }, pullSchema) : null;
    const [event, field] = pull ? ['pull_request', 'pull_request'] : ['issues', 'issue'];
    const told = (guid: string, action: string, text: object = {}): PolledDelivery =>
      deliveryOf(repository, guid, event, { action, [field]: { ...(pull ?? issue), ...text } });

    const action = state === 'closed' ? 'closed' : pull ? 'synchronized' : 'reopened';
    // With the time, since a thread may come back to a state or a head that it has had.
    const found = [told(`thread-${number}-${updated_at}-${state}-${pull?.head.sha ?? ''}`, action)];
    if (timeOf(created_at) >= since) {
      // Nothing tells an edit of the opening text from the thread's other updates.
      const isOriginal = isIntact({ text: issue, postedAt: timeOf(created_at) + OPENING_MS });
      const opening = told(openingKey(issue), 'opened', { ...issue, body: isOriginal ? issue.body : null });
      found.push(isOriginal || !issue.body ? opening : { ...opening, lostText: issue.html_url });
    }
    const login = await this.ownLogin();
    for (const post of await readPosts(client, issue, since)) {
      const one = commentDelivery(repository, issue, post);
      found.push(isIntact(post) || post.text.user?.login === login ? one : { ...one, lostText: post.text.html_url });
    }
    return found;
  }
}
