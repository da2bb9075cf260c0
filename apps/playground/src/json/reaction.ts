import type { Model } from '../model/model.js';
import { type Post, type ReactionRecord, reactionContents } from '../model/records.js';
import { accountJson } from './account.js';
import { type Json, nodeId, timestamp } from './fields.js';

export function reactionJson(model: Model, reaction: ReactionRecord): Json {
  return {
    id: reaction.id,
    node_id: nodeId('Reaction', reaction.id),
    user: accountJson(model, reaction.user),
    content: reaction.content,
    created_at: timestamp(reaction.createdAt),
  };
}

export function reactionCountsJson({ reactions }: Post, postUrl: string): Json {
  const counts = reactionContents.map((name) => [name, reactions.filter(({ content }) => content === name).length]);
  return { url: `${postUrl}/reactions`, total_count: reactions.length, ...Object.fromEntries(counts) };
}
