import { fillLink, type Report, type RepositoryLinks, type Side } from '@perfbot/contracts';
import type { CommentContext } from './comment-context.js';
import { listOf } from './english.js';
import { environmentFacts, legend, sidesOf } from './environment.js';
import { link } from './markdown-text.js';
import type { Quoting } from './quoting.js';
import { isAgainstItself } from './rows.js';

const COMMIT_ID = /^[\da-f]{7,64}$/;
const LOGIN = /^[a-z\d](?:[a-z\d-]|[_.](?=[a-z\d])){0,39}$/i;

function describeCommits(
  report: Report,
  repository: RepositoryLinks | null,
  quoting: Quoting,
  maxListed: number,
): string {
  const sides = sidesOf(report);
  const describe = ({ commit, label }: Side): string => {
    const isId = COMMIT_ID.test(commit);
    const id = quoting.name(isId && repository ? commit.slice(0, 7) : commit);
    const shown = isId && repository ? link(id, fillLink(repository.commit, { commit })) : id;
    return commit.startsWith(label) ? shown : `${quoting.name(label)} at ${shown}`;
  };
  const list = listOf(sides, describe, maxListed);
  if (isAgainstItself(report)) return `${list}, on both sides`;

  const ends = { base: report.comparisons[0]?.base?.commit ?? '', head: report.comparisons.at(-1)?.head.commit ?? '' };
  if (!repository || !Object.values(ends).every((commit) => COMMIT_ID.test(commit))) return list;
  return `${list} (${link('compare', fillLink(repository.compare, ends))})`;
}

/** What was measured and where, and how to read it. */
export function environmentBlock(
  report: Report,
  context: CommentContext,
  quoting: Quoting,
  maxCommits: number,
): string {
  const commits = describeCommits(report, context.links.repository, quoting, maxCommits);
  const facts = [
    ...environmentFacts(report, quoting),
    ...(commits === '' ? [] : [{ label: sidesOf(report).length === 1 ? 'Commit' : 'Commits', text: commits }]),
  ];
  const list = facts.map(({ label, text }) => `- **${label}:** ${text}`).join('\n');
  return `<sub>${legend(report, context.layout === 'default')}</sub>\n\n${list}`;
}

export function linksLine({ links, requester }: CommentContext, quoting: Quoting): string {
  const parts = [
    links.page && link('Details', links.page),
    links.zip && link('Artifacts (zip)', links.zip),
    links.log && link('Log', links.log),
    links.expireOn && `kept until ${links.expireOn}`,
    links.manual && link('Manual', links.manual),
    requester && `cc ${LOGIN.test(requester) ? `@${requester}` : quoting.name(requester)}`,
  ];
  return parts.filter(Boolean).join(' · ');
}
