import { type Commit, kindOf, type PullRequest, type Repository, type RepositoryReader } from '@perfbot/forge';
import { escapeText, inlineCode } from '@perfbot/report';
import { commitLink, titleOf } from '../messages/formatting.js';

/** Of every issue that the bot files. */
export const TITLE_PREFIX = '[Perf] ';

export interface Culprit {
  commit: Commit;
  pull: PullRequest | null;
}

export async function readCulprit(reader: RepositoryReader, id: string): Promise<Culprit | null> {
  const commit = await reader.commit(id);
  return commit && { commit, pull: await reader.pullOf(id) };
}

export function culpritText(repository: Repository, { commit, pull }: Culprit): string {
  const { name } = commit.author;
  const login = pull?.author ?? commit.author.login;
  const person = login && !kindOf(repository).isBot(login) ? `@${login}` : (login ?? name) && inlineCode(login ?? name);
  const facts = [
    `**Caused by ${commitLink(repository, commit.id)}**`,
    pull && `from #${pull.number}`,
    person && `by ${person}`,
  ];
  return `${facts.filter(Boolean).join(' ')}: ${escapeText(titleOf(commit))}`;
}
