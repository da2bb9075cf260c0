import type { Model } from '../model/model.js';
import { type CheckRunRecord, latestCheckRuns, type RepositoryRecord } from '../model/records.js';
import { canWrite } from '../model/roles.js';
import { type Html, html } from './html.js';
import { renderMarkdown } from './markdown.js';

const marks: Record<string, string> = { queued: '○', in_progress: '◐', success: '✓', failure: '✗' };

/** A commit's check runs. `page` is the path to come back to after a button. */
export function checksSection(model: Model, repository: RepositoryRecord, commit: string, page: string): Html {
  const runs = latestCheckRuns(repository, commit);
  const writer = [...model.accounts.values()].find(
    (account) => account.type === 'User' && canWrite(account, repository),
  );
  return html`<section id="checks" aria-label="Checks" data-live>${runs.map((run) => checkBox(run, writer?.login, page))}</section>`;
}

function checkBox(run: CheckRunRecord, writer: string | undefined, page: string): Html {
  const state = run.conclusion ?? run.status;
  const root = `/${run.repository.fullName}`;
  const buttons = run.status === 'completed' && writer !== undefined ? run.actions : [];
  return html`<details class="box check" id="check-${run.id}">
    <summary>
      <span class="mark ${state}" role="img" aria-label="${state.replace('_', ' ')}">${marks[state] ?? '–'}</span>
      <b>${run.name}</b> <span class="muted">${run.title}</span>
    </summary>
    <section class="markdown">${renderMarkdown(run.summary ?? '', root)}</section>
    <form class="actions" method="post" action="${root}/runs/${run.id}">
      <input type="hidden" name="as" value="${writer}">
      <input type="hidden" name="page" value="${page}">
      <span class="problem" role="alert"></span>
      ${/^https?:/.test(run.detailsUrl ?? '') && html`<a href="${run.detailsUrl}">Details</a>`}
      ${buttons.map(
        ({ identifier, label, description }) =>
          html`<button name="button" value="${identifier}" title="${description}, as ${writer}">${label}</button>`,
      )}
    </form>
  </details>`;
}
