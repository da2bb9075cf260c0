import { threadPath } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { Pull, ThreadRecord } from '../model/records.js';
import { canWrite, roleOf } from '../model/roles.js';
import { comparisonSections } from './changes.js';
import { checksSection } from './checks.js';
import { conversation } from './conversation.js';
import { count, stateBadge } from './fragments.js';
import { type Html, html } from './html.js';
import { layout } from './layout.js';

/** What the comment box holds, and why it was refused. */
export interface Draft {
  as?: string;
  body?: string;
  problem?: string;
}

export async function threadPage(model: Model, thread: ThreadRecord, draft: Draft = {}): Promise<string> {
  const { pull, repository } = thread;
  const changes = pull && (await comparisonSections(repository, pull.comparison));
  return layout(
    `${thread.title} #${thread.number}`,
    repository,
    html`<header id="heading" data-live>
        <h1 id="title">${thread.title} <span class="muted">#${thread.number}</span></h1>
        <p id="summary" class="muted">${stateBadge(thread)}
          ${pull ? pullSummary(thread, pull) : html`<b>${thread.author.login}</b> opened this issue`}</p>
        ${pull && tabs(thread, pull)}
      </header>
      <section id="conversation" aria-label="Conversation" aria-live="polite" data-live>${conversation(thread)}</section>
      ${pull && checksSection(model, repository, pull.head.sha, threadPath(thread))}
      ${commentBox(model, thread, draft)}
      <section id="changes" data-live>${changes}</section>`,
  );
}

function pullSummary(thread: ThreadRecord, { base, head, merged, comparison }: Pull): Html {
  const source = head.owner === thread.repository.owner ? head.branch : `${head.owner.login}:${head.branch}`;
  return html`<b>${(merged?.by ?? thread.author).login}</b> ${merged ? 'merged' : 'wants to merge'}
    ${count(comparison.commitIds.length, 'commit')} into <code class="branch">${base.branch}</code>
    from <code class="branch">${source}</code>`;
}

function tabs(thread: ThreadRecord, { comparison }: Pull): Html {
  return html`<nav id="tabs" class="tabs" aria-label="Pull request">
    <a href="#conversation">Conversation <span class="counter">${thread.comments.length}</span></a>
    <a href="#commits">Commits <span class="counter">${comparison.commitIds.length}</span></a>
    <a href="#files">Files <span class="counter">${comparison.changes.length}</span></a>
  </nav>`;
}

function commentBox(model: Model, thread: ThreadRecord, draft: Draft): Html {
  const { repository } = thread;
  const people = [...model.accounts.values()].filter(
    (account) => account.type === 'User' && roleOf(account, repository) !== 'none',
  );
  const chosen = draft.as ?? people.find((person) => canWrite(person, repository))?.login;
  const options = people.map(
    (person) =>
      html`<option value="${person.login}" ${person.login === chosen && 'selected'}>${person.login} (${roleOf(person, repository)})</option>`,
  );
  const text = draft.body ?? thread.pull?.suggestedComment ?? '';
  // HTML drops the first line break in a textarea, so it gets one to spare.
  return html`<form id="comment-box" method="post" action="${threadPath(thread)}/comments">
    <h2><label for="body">Add a comment</label></h2>
    <textarea id="body" name="body" rows="${Math.min(Math.max(text.split('\n').length + 1, 5), 18)}" required
      spellcheck="false" placeholder="@${model.app.slug} help">${`\n${text}`}</textarea>
    <p id="problem" class="problem" role="alert">${draft.problem}</p>
    <footer class="actions">
      <label for="as" class="muted">Comment as</label>
      <select id="as" name="as">${options}</select>
      <button title="Ctrl+Enter">Comment</button>
    </footer>
  </form>`;
}
