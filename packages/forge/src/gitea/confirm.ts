import { z } from 'zod';
import { idSchema } from '../common/schemas.js';
import type { Delivery } from '../forge.js';
import { idOn, polledGuid } from '../model.js';
import { commentKey, openingKey } from './events.js';
import type { GiteaForge } from './gitea-forge.js';
import { RepositoryClient } from './repository-client.js';
import { pullSchema, type Text, timeOf } from './schemas.js';
import { commentDelivery, deliveryOf, readReviews } from './texts.js';
import { subjectSchema } from './webhook.js';

/** Between a review and the making of its webhook. */
const REVIEW_SLACK_MS = 10_000;

const numbered = z.object({ number: z.number() });
const payloadSchema = subjectSchema
  .extend({
    action: z.string().optional(),
    comment: idSchema.nullish(),
    issue: numbered.nullish(),
    pull_request: numbered.nullish(),
  })
  .refine(({ repository }) => Number.isInteger(repository.id) && repository.id > 0 && repository.id < 2 ** 32);
const reviewedSchema = z.object({ pull_request: pullSchema, sender: idSchema });

/**
 * A signature shows only which repository or owner a payload's sender administers. All else about the repository is
 * taken from the API, so that no payload can reach into another.
 */
export async function confirm(
  { kind, connection, repositories }: GiteaForge,
  { guid, event, payload }: Delivery,
): Promise<Delivery[]> {
  const json = JSON.parse(payload);
  const { data: told } = payloadSchema.safeParse(json);
  const found = told && (await repositories.byId(idOn(kind, told.repository.id)));
  if (!told || !found?.push || found.repository.accountId !== idOn(kind, 0) + told.repository.owner.id) return [];
  const { repository } = found;

  // The webhook of a review has no id for it, and none of its comments.
  if (told.action === 'reviewed') {
    const { pull_request: pull, sender } = reviewedSchema.parse(json);
    const thread = { number: pull.number, pull_request: {} };
    const since = timeOf(pull.updated_at) - REVIEW_SLACK_MS;
    const isThisOne = ({ user, created_at }: Text): boolean => user?.id === sender.id && timeOf(created_at) >= since;
    const posts = await readReviews(new RepositoryClient(connection, repository), thread, isThisOne);
    const deliveries = posts.map((post) => commentDelivery(repository, thread, post));
    return deliveries.map((one) => ({ ...one, guid: polledGuid(repository, one.guid) }));
  }

  // A text that has been heard as it was posted must never be found again by polling, as it may have become.
  const thread = told.action === 'opened' && (told.issue ?? told.pull_request);
  const key = thread ? openingKey(thread) : told.action === 'created' && told.comment && commentKey(told.comment);
  return [deliveryOf(repository, key ? polledGuid(repository, key) : guid, event, json)];
}
