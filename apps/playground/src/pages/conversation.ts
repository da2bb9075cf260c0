import { commentAnchor } from '../model/links.js';
import type { CommentRecord, Post, ReactionContent, ThreadEvent, ThreadRecord } from '../model/records.js';
import { commitLink, time } from './fragments.js';
import { type Html, html } from './html.js';
import { renderMarkdown } from './markdown.js';

const emoji: Record<ReactionContent, string> = {
  '+1': '👍',
  '-1': '👎',
  laugh: '😄',
  confused: '😕',
  heart: '❤️',
  hooray: '🎉',
  rocket: '🚀',
  eyes: '👀',
};
const eventPhrases: Record<ThreadEvent['type'], string> = {
  closed: 'closed this',
  reopened: 'reopened this',
  locked: 'locked this conversation',
  merged: 'merged this as',
  head_ref_force_pushed: 'force-pushed the branch to',
  head_ref_deleted: 'deleted the branch',
};
const reviewPhrases = { commented: 'reviewed', approved: 'approved', changes_requested: 'requested changes' };
const avatarColours = 6;

export function conversation(thread: ThreadRecord): Html[] {
  const entries = [
    { id: thread.id, html: postBox(thread, thread, `issue-${thread.id}`, html`opened this`) },
    ...thread.comments.map((comment) => ({
      id: comment.id,
      html: postBox(thread, comment, commentAnchor(comment), verbOf(comment), comment.edits.length > 0),
    })),
    ...thread.events.map((event) => ({ id: event.id, html: eventLine(thread, event) })),
  ];
  return entries.sort((a, b) => a.id - b.id).map((entry) => entry.html);
}

function verbOf({ detail }: CommentRecord): Html {
  if (detail.kind === 'review') return html`${reviewPhrases[detail.state]}`;
  return detail.kind === 'comment' ? html`commented` : html`commented on <code>${detail.path}:${detail.line}</code>`;
}

// No div surrounds the text, so that no stray </div> in it can end its box.
function postBox(thread: ThreadRecord, post: Post, anchor: string, verb: Html, edited = false): Html {
  const { author } = post;
  const colour = [...author.login].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % avatarColours;
  const text = post.body
    ? renderMarkdown(post.body, `/${thread.repository.fullName}`)
    : html`<p class="muted"><i>No description provided.</i></p>`;
  return html`<article class="box post" id="${anchor}">
    <header>
      <span class="avatar colour-${colour}" aria-hidden="true">${author.login.charAt(0).toUpperCase()}</span>
      <b>${author.login.replace(/\[bot\]$/, '')}</b>
      ${author.type === 'Bot' && html`<span class="tag">Bot</span>`}
      <span class="muted">${verb} <a class="permalink" href="#${anchor}">${time(post.createdAt)}</a>${edited && ' · edited'}</span>
    </header>
    <section class="markdown">${text}</section>
    ${post.reactions.length > 0 && html`<footer>${reactionPills(post)}</footer>`}
  </article>`;
}

function reactionPills({ reactions }: Post): Html[] {
  return [...new Set(reactions.map(({ content }) => content))].map((content) => {
    const logins = reactions.filter((reaction) => reaction.content === content).map(({ user }) => user.login);
    const label = `${logins.join(', ')} reacted with ${content}`;
    return html`<span class="reaction" role="img" aria-label="${label}" title="${label}">${emoji[content]} ${logins.length}</span>`;
  });
}

function eventLine(thread: ThreadRecord, event: ThreadEvent): Html {
  return html`<p class="event muted" id="event-${event.id}"><b>${event.actor.login}</b> ${eventPhrases[event.type]}
    ${event.commit && commitLink(thread.repository, event.commit)} · ${time(event.createdAt)}</p>`;
}
