import { threadPath } from '../model/links.js';
import type { Model } from '../model/model.js';
import type { RepositoryRecord, ThreadRecord } from '../model/records.js';
import { count, stateBadge } from './fragments.js';
import { type Html, html } from './html.js';
import { layout } from './layout.js';

/** Every repository with its threads, or only the one given. */
export function indexPage(model: Model, only: RepositoryRecord | null): string {
  const repositories = only ? [only] : [...model.repositories.values()];
  const title = only?.fullName ?? 'Repositories';
  return layout(
    title,
    only,
    html`<h1>${title}</h1>
      <p class="muted">A stand-in for GitHub on this machine. Open a pull request's page to talk to
        <span class="mention">@${model.app.slug}</span>.</p>
      <section id="repositories" data-live>${repositories.map((repository) => repositoryBox(model, repository))}</section>`,
  );
}

function repositoryBox(model: Model, repository: RepositoryRecord): Html {
  const rows = repository.threads.toReversed().map(threadRow);
  return html`<section class="box" id="repository-${repository.id}">
    <header>
      <h2><a href="/${repository.fullName}">${repository.fullName}</a></h2>
      <span class="tag">${repository.private ? 'Private' : 'Public'}</span>
      ${repository.parent && html`<span class="tag">Fork</span>`}
      ${!model.installationOn(repository) && html`<span class="tag">App not installed</span>`}
    </header>
    <ul class="rows">${rows.length > 0 ? rows : html`<li class="muted">No pull requests or issues.</li>`}</ul>
  </section>`;
}

function threadRow(thread: ThreadRecord): Html {
  return html`<li>
    ${stateBadge(thread)}
    <span class="grow">
      <a class="subject" href="${threadPath(thread)}">${thread.title}</a>
      <small class="muted">${thread.pull ? 'Pull request' : 'Issue'} #${thread.number} by ${thread.author.login}
        · ${count(thread.comments.length, 'comment')}</small>
    </span>
  </li>`;
}
