import type { ChangePoint, ChartName, Job, Repository } from '@perfbot/contracts/api';

/** What a proxy puts before each of the server's paths. */
export const PREFIX = document.documentElement.dataset.prefix ?? '';

type Named = Pick<Repository, 'owner' | 'name'>;

export const repositoryPath = ({ owner, name }: Named): string => `${PREFIX}/repos/${owner}/${name}`;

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
export function commitUrl({ url }: Repository, commit: string): string | null {
  return /^[\da-f]{7,64}$/i.test(commit) ? `${url}/commit/${commit}` : null;
}

/** The culprit, or the commits among which it is. */
export function changeUrl(repository: Repository, { rangeStart, commit }: ChangePoint): string | null {
  return rangeStart === null ? commitUrl(repository, commit) : `${repository.url}/compare/${rangeStart}...${commit}`;
}
