import { threadPath } from '../world/links.js';
import type { RepositoryRecord, ThreadRecord } from '../world/records.js';
import type { World } from '../world/world.js';
import { type Html, html } from './html.js';
import { layout } from './layout.js';
import { count, stateBadge } from './phrases.js';

/** Every repository with its threads, or only the one given. */
export function indexPage(world: World, only: RepositoryRecord | null): string {
  const repositories = only ? [only] : [...world.repositories.values()];
  const title = only?.fullName ?? 'Repositories';
  return layout(
    title,
    only,
    html`<h1>${title}</h1>
      <p class="muted">A stand-in for GitHub on this machine. Open a pull request's page to talk to
        <span class="mention">@${world.app.slug}</span>.</p>
      <section id="repositories" data-live>${repositories.map((repository) => repositoryBox(world, repository))}</section>`,
  );
}

function repositoryBox(world: World, repository: RepositoryRecord): Html {
  const rows = repository.threads.toReversed().map(threadRow);
  return html`<section class="box" id="repository-${repository.id}">
    <header>
      <h2><a href="/${repository.fullName}">${repository.fullName}</a></h2>
      <span class="tag">${repository.private ? 'Private' : 'Public'}</span>
      ${repository.parent && html`<span class="tag">Fork</span>`}
      ${!world.installationOn(repository) && html`<span class="tag">App not installed</span>`}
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
