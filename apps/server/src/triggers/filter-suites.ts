import type { EventFilter, Suite } from '@perfbot/config';
import { fullName, type Repository } from '@perfbot/forge';
import type { Context } from '../context.js';
import { inThread } from '../parsing/in-thread.js';
import { packPaths } from '../parsing/packed-paths.js';

type Event = 'push' | 'pull_request';

/** Those that the event starts on this branch. With no filter, that is any pull request, and a push to the default branch. */
export async function suitesOfBranch(
  { log }: Context,
  repository: Repository,
  all: Suite[],
  event: Event,
  branch: string,
): Promise<Suite[]> {
  const suites = all.filter(({ on }) => on[event]);
  const filters = filtersOf(suites, event);
  const isFiltered = (filter: EventFilter = {}): boolean => Boolean(filter.branches ?? filter['branches-ignore']);
  const allowed = filters.some(isFiltered) ? await inThread('matchBranch', { filters, branch }) : [];
  if (!allowed)
    log.warn({ repository: fullName(repository), branch }, 'Globs of branches take too long, and start nothing');
  const byDefault = event === 'pull_request' || branch === repository.defaultBranch;
  return suites.filter((_, index) => (isFiltered(filters[index]) ? allowed?.[index] : byDefault));
}

/** Those whose path filters let them run. `changedPaths` is asked only if one has any, and where it can't tell, all run. */
export async function touchedSuites(
  { log }: Context,
  repository: Repository,
  suites: Suite[],
  event: Event,
  changedPaths: () => Promise<string[] | null>,
): Promise<Suite[]> {
  const filters = filtersOf(suites, event);
  const changed = filters.some((filter) => filter.paths ?? filter['paths-ignore']) ? await changedPaths() : null;
  if (changed === null) return suites;
  const touched = await inThread('matchPaths', { filters, packed: packPaths(changed) });
  if (!touched) log.warn({ repository: fullName(repository) }, 'Globs of paths take too long, so their suites all run');
  return suites.filter((_, index) => touched?.[index] ?? true);
}

function filtersOf(suites: Suite[], event: Event): EventFilter[] {
  return suites.map(({ on }) => on[event] ?? {});
}
