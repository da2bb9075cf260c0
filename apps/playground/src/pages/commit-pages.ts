import { commitOf } from '../actions/branches.js';
import { diff } from '../git/diff.js';
import { compareRevisions } from '../model/compare-revisions.js';
import type { Model } from '../model/model.js';
import type { RepositoryRecord } from '../model/records.js';
import { comparisonSections, filesSection } from './changes.js';
import { checksSection } from './checks.js';
import { commitLink, count, time } from './fragments.js';
import { html } from './html.js';
import { layout } from './layout.js';

export async function commitPage(model: Model, repository: RepositoryRecord, revision: string): Promise<string> {
  const { sha, parents, author, message } = await repository.git.commit(await commitOf(repository, revision));
  const [subject = '', ...rest] = message.split('\n');
  return layout(
    subject,
    repository,
    html`<h1>${subject}</h1>
      <p class="muted"><b>${author.name}</b> committed ${commitLink(repository, sha)} on ${time(author.date)}
        · ${count(parents.length, 'parent')} ${parents.map((parent) => html`${commitLink(repository, parent)} `)}</p>
      ${rest.length > 0 && html`<pre class="message">${rest.join('\n').trim()}</pre>`}
      ${checksSection(model, repository, sha, `/${repository.fullName}/commit/${sha}`)}
      ${filesSection(await diff(repository.git, parents[0], sha))}`,
  );
}

export async function comparePage(model: Model, repository: RepositoryRecord, range: string): Promise<string> {
  const comparison = await compareRevisions(model, repository, range);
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
