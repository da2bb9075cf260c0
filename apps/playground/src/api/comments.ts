import { z } from 'zod';
import { addComment, deleteComment, editComment, react } from '../actions/comments.js';
import { commentJson } from '../json/comment.js';
import { reactionJson } from '../json/reaction.js';
import { type CommentRecord, reactionContents, type ThreadRecord } from '../model/records.js';
import { found } from '../refusal.js';
import { actorOf, authorizeThread, threadInPath, visibleRepository } from './access.js';
import { type Call, decode, type Endpoints } from './endpoint.js';
import { listAnswer, pageOf } from './paging.js';
import { updatedSince } from './thread-list.js';

type Level = 'read' | 'write';

const commentBody = z.object({ body: z.string() });
const reactionBody = z.object({ content: z.enum(reactionContents) });

export const commentEndpoints: Endpoints = {
  'GET /repos/:owner/:repo/issues/:number/comments': (call) => {
    const comments = threadInPath(call, 'read').comments.filter(({ detail }) => detail.kind === 'comment');
    return listAnswer(pageOf(call, updatedSince(call, comments)), (comment) => commentJson(call.model, comment));
  },

  'POST /repos/:owner/:repo/issues/:number/comments': (call) => {
    const { model } = call;
    const comment = addComment(model, threadInPath(call, 'write'), actorOf(call), decode(commentBody, call.body).body);
    return { status: 201, body: commentJson(model, comment) };
  },

  'GET /repos/:owner/:repo/issues/comments/:id': (call) => ({
    body: commentJson(call.model, commentInPath(call, 'comment', 'read')),
  }),

  'PATCH /repos/:owner/:repo/issues/comments/:id': (call) => {
    const { model } = call;
    const comment = commentInPath(call, 'comment', 'write');
    editComment(model, comment, actorOf(call), decode(commentBody, call.body).body);
    return { body: commentJson(model, comment) };
  },

  'DELETE /repos/:owner/:repo/issues/comments/:id': (call) => {
    deleteComment(call.model, commentInPath(call, 'comment', 'write'), actorOf(call));
    return { status: 204 };
  },

  'GET /repos/:owner/:repo/pulls/comments/:id': (call) => ({
    body: commentJson(call.model, commentInPath(call, 'review_comment', 'read')),
  }),

  ...reactionEndpoints('/repos/:owner/:repo/issues/:number', threadInPath),
  ...reactionEndpoints('/repos/:owner/:repo/issues/comments/:id', (call, level) =>
    commentInPath(call, 'comment', level),
  ),
  ...reactionEndpoints('/repos/:owner/:repo/pulls/comments/:id', (call, level) =>
    commentInPath(call, 'review_comment', level),
  ),
};

function commentInPath(call: Call, kind: CommentRecord['detail']['kind'], level: Level): CommentRecord {
  const comments = visibleRepository(call).threads.flatMap((thread) => thread.comments);
  const comment = found(comments.find(({ id, detail }) => String(id) === call.param('id') && detail.kind === kind));
  authorizeThread(call, comment.thread, level);
  return comment;
}

function reactionEndpoints(
  path: string,
  locate: (call: Call, level: Level) => ThreadRecord | CommentRecord,
): Endpoints {
  return {
    [`GET ${path}/reactions`]: (call) =>
      listAnswer(pageOf(call, locate(call, 'read').reactions), (reaction) => reactionJson(call.model, reaction)),
    [`POST ${path}/reactions`]: (call) => {
      const { model } = call;
      const post = locate(call, 'write');
      const thread = 'thread' in post ? post.thread : post;
      const { reaction, isNew } = react(model, thread, post, actorOf(call), decode(reactionBody, call.body).content);
      return { status: isNew ? 201 : 200, body: reactionJson(model, reaction) };
    },
  };
}
