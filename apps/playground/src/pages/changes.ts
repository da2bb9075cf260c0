import type { GitCommit } from '../git/bare-repository.js';
import { type Comparison, type FileChange, totalsOf } from '../git/diff.js';
import type { RepositoryRecord } from '../model/records.js';
import { commitLink, count } from './fragments.js';
import { type Html, html } from './html.js';

const mostCommits = 250;
const mostFiles = 100;
const mostPatchCharacters = 40_000;
const lineKinds: Record<string, string> = { '+': 'added', '-': 'removed', ' ': 'kept' };

export async function comparisonSections(
  repository: RepositoryRecord,
  { commitIds, changes }: Comparison,
): Promise<Html> {
  const commits = await repository.git.commits(commitIds.slice(-mostCommits));
  const hidden = commitIds.length - commits.length;
  return html`<section id="commits">
      <h2>${count(commitIds.length, 'commit')}</h2>
      <ul class="box rows">
        ${hidden > 0 && html`<li class="muted">And ${count(hidden, 'earlier commit')}.</li>`}
        ${commits.map((commit) => commitRow(repository, commit))}
        ${commits.length === 0 && html`<li class="muted">The base has all of the head's commits.</li>`}
      </ul>
    </section>
    ${filesSection(changes)}`;
}

export function filesSection(changes: FileChange[]): Html {
  const hidden = changes.length - mostFiles;
  return html`<section id="files">
    <h2>${count(changes.length, 'file')} changed ${lineCounts(totalsOf(changes))}</h2>
    ${changes.slice(0, mostFiles).map(fileBox)}
    ${hidden > 0 && html`<p class="muted">And ${count(hidden, 'more file')}.</p>`}
  </section>`;
}

function commitRow(repository: RepositoryRecord, commit: GitCommit): Html {
  return html`<li>
    <span class="grow">${commit.message.split('\n')[0]} <small class="muted">${commit.author.name}</small></span>
    ${commitLink(repository, commit.sha)}
  </li>`;
}

function lineCounts({ additions, deletions }: { additions: number; deletions: number }): Html {
  return html`<span class="counts"><span class="plus">+${additions}</span> <span class="minus">−${deletions}</span></span>`;
}

function fileBox(change: FileChange): Html {
  const name = change.previousPath ? `${change.previousPath} → ${change.path}` : change.path;
  return html`<details class="box file" open>
    <summary><code>${name}</code> ${lineCounts(change)}</summary>
    ${patchTable(change)}
  </details>`;
}

function patchTable({ patch, path }: FileChange): Html {
  if (patch === '') return html`<p class="muted">No lines of text changed.</p>`;
  if (patch.length > mostPatchCharacters) return html`<p class="muted">This change is too large to show.</p>`;
  let [before, after] = [0, 0];
  const rows = patch.split('\n').map((line) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    const kind = lineKinds[line.charAt(0)];
    const left = kind && kind !== 'added' && before++;
    const right = kind && kind !== 'removed' && after++;
    return html`<tr class="${kind ?? 'hunk'}"><td>${left}</td><td>${right}</td><td>${line}</td></tr>`;
  });
  return html`<div class="scroll" tabindex="0" role="group" aria-label="Changes to ${path}"><table class="diff">${rows}</table></div>`;
}
