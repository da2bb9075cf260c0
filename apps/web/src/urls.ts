import { type ChangePoint, type ChartName, fillLink, type Job, type Repository } from '@perfbot/contracts/api';

/** What a proxy puts before each of the server's paths. */
export const PREFIX = document.documentElement.dataset.prefix ?? '';

const HAS_SEVERAL_FORGES = Number(document.documentElement.dataset.forges) > 1;

type Named = Pick<Repository, 'owner' | 'name' | 'forge'>;

/** As paths take it, and as people tell it from another forge's of the same name. */
export const nameOf = ({ owner, name, forge }: Named): { owner: string; name: string } => ({
  owner: HAS_SEVERAL_FORGES ? `${forge.key}:${owner}` : owner,
  name,
});

export const fullNameOf = (repository: Named): string => `${nameOf(repository).owner}/${repository.name}`;

export const repositoryPath = (repository: Named): string => `${PREFIX}/repos/${fullNameOf(repository)}`;

export function historyPath(repository: Named, chart?: ChartName): string {
  return `${repositoryPath(repository)}/history${chart ? `?chart=${chart.id}` : ''}`;
}

export function runPath(run: { link: string }, job?: Job): string {
  return `${PREFIX}/runs/${run.link}${job ? `?job=${job.id}` : ''}`;
}

export const jobPath = (job: Job, file: 'log.txt' | 'artifacts.zip'): string => `${PREFIX}/jobs/${job.link}/${file}`;

export function filePath(job: Job, path: string): string {
  return `${PREFIX}/jobs/${job.link}/files/${path.split('/').map(encodeURIComponent).join('/')}`;
}

/** Null for a label of an imported history that is no commit. */
export function commitUrl({ links }: Repository, commit: string): string | null {
  return /^[\da-f]{7,64}$/i.test(commit) ? fillLink(links.commit, { commit }) : null;
}

/** The culprit, or the commits among which it is. */
export function changeUrl(repository: Repository, { rangeStart, commit }: ChangePoint): string | null {
  return rangeStart === null
    ? commitUrl(repository, commit)
    : fillLink(repository.links.compare, { base: rangeStart, head: commit });
}

export const pullUrl = ({ links }: Repository, number: number): string => fillLink(links.pull, { number });
