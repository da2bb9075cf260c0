import { type Post, type ReactionRecord, reactionContents } from '../world/records.js';
import type { World } from '../world/world.js';
import { accountJson } from './account.js';
import { type Json, nodeId, timestamp } from './fields.js';

export function reactionJson(world: World, reaction: ReactionRecord): Json {
  return {
    id: reaction.id,
    node_id: nodeId('Reaction', reaction.id),
    user: accountJson(world, reaction.user),
    content: reaction.content,
    created_at: timestamp(reaction.createdAt),
  };
}

export function reactionCountsJson({ reactions }: Post, postUrl: string): Json {
  const counts = reactionContents.map((name) => [name, reactions.filter(({ content }) => content === name).length]);
  return { url: `${postUrl}/reactions`, total_count: reactions.length, ...Object.fromEntries(counts) };
}
