// Of GraphQL, only who asks, and who has edited which texts. The answer has the same fields whatever the query selects.
import { z } from 'zod';
import { type Json, nodeId, timestamp } from '../json/fields.js';
import type { Post } from '../model/records.js';
import { Refusal } from '../refusal.js';
import { actorOf, canSee } from './access.js';
import { type Answer, type Call, decode } from './endpoint.js';

const requestSchema = z.object({
  query: z.string().regex(/\bnodes\(ids: \$ids\)/, 'the playground serves only viewer { login } and nodes(ids: $ids)'),
  variables: z.object({ ids: z.array(z.string()).max(100) }),
});

const viewerSchema = z.object({ query: z.string().regex(/\{ viewer \{ login \} \}/) });

export function answerGraphql(call: Call): Answer {
  const { model, caller } = call;
  if (caller.kind !== 'installation' && caller.kind !== 'user') throw new Refusal(401, 'Requires authentication');
  if (viewerSchema.safeParse(call.body).success) return { body: { data: { viewer: { login: actorOf(call).login } } } };
  const posts = new Map<string, Post>();
  for (const thread of model.threads.filter(({ repository }) => canSee(call, repository))) {
    posts.set(thread.pull ? nodeId('PullRequest', thread.pull.id) : nodeId('Issue', thread.id), thread);
    for (const comment of [...thread.comments, ...thread.wrappingReviews])
      posts.set(nodeId(comment.detail.kind, comment.id), comment);
  }

  const { ids } = decode(requestSchema, call.body).variables;
  const errors = ids
    .filter((id) => !posts.has(id))
    .map((id) => ({ type: 'NOT_FOUND', message: `Could not resolve to a node with the global id of '${id}'` }));
  const nodes = ids.map((id) => posts.get(id)).map((post) => (post ? historyJson(post) : null));
  return { body: { data: { nodes }, ...(errors.length > 0 && { errors }) } };
}

function historyJson({ author, edits }: Post): Json {
  const nodes = edits.toReversed().map(({ editor, body, at, deletedAt }) => ({
    editedAt: timestamp(at),
    deletedAt: deletedAt && timestamp(deletedAt),
    diff: deletedAt ? null : body,
    editor: { login: editor.login },
  }));
  return { lastEditedAt: nodes[0]?.editedAt ?? null, author: { login: author.login }, userContentEdits: { nodes } };
}
