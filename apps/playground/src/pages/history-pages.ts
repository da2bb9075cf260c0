import { commitOf } from '../actions/branches.js';
import { diff } from '../git/diff.js';
import { compareRevisions } from '../world/compare-revisions.js';
import type { RepositoryRecord } from '../world/records.js';
import type { World } from '../world/world.js';
import { comparisonSections, filesSection } from './changes.js';
import { checksSection } from './checks.js';
import { html } from './html.js';
import { layout } from './layout.js';
import { commitLink, count, time } from './phrases.js';

export async function commitPage(world: World, repository: RepositoryRecord, revision: string): Promise<string> {
  const { sha, parents, author, message } = await repository.git.commit(await commitOf(repository, revision));
  const [subject = '', ...rest] = message.split('\n');
  return layout(
    subject,
    repository,
    html`<h1>${subject}</h1>
      <p class="muted"><b>${author.name}</b> committed ${commitLink(repository, sha)} on ${time(author.date)}
        · ${count(parents.length, 'parent')} ${parents.map((parent) => html`${commitLink(repository, parent)} `)}</p>
      ${rest.length > 0 && html`<pre class="message">${rest.join('\n').trim()}</pre>`}
      ${checksSection(world, repository, sha, `/${repository.fullName}/commit/${sha}`)}
      ${filesSection(await diff(repository.git, parents[0], sha))}`,
  );
}

export async function comparePage(world: World, repository: RepositoryRecord, range: string): Promise<string> {
  const comparison = await compareRevisions(world, repository, range);
  const { base, head, mergeBase } = comparison;
  return layout(
    `Comparing ${range}`,
    repository,
    html`<h1>Comparing changes</h1>
      <p class="muted">What ${commitLink(repository, head)} adds to ${commitLink(repository, base)}.
        Their merge base is ${commitLink(repository, mergeBase)}.</p>
      ${await comparisonSections(repository, comparison)}`,
  );
}
