import type { QueuedJob } from '@perfbot/contracts/api';
import { frontOfQueue } from '../../jobs/forecaster.js';
import type { Job, Run } from '../../store/index.js';
import { mayList } from '../readers/read-access.js';
import type { Handlers } from './handler.js';
import { onDemandView } from './on-demand-view.js';
import { jobView, repositoryView, runView, toOptionalTime, toTime } from './views.js';

const RUNS_PER_PAGE = 25;
const QUEUED_JOBS_SHOWN = 200;

/** These give out runs' links, and so only for repositories that the caller may read. */
export const listHandlers: Handlers<'getQueue' | 'listRepositories' | 'listRuns'> = {
  async getQueue(site, _input, readers) {
    const ids = new Set(site.forecaster.current().jobs.map(({ repositoryId }) => repositoryId));
    const { repositories } = await site.access.readable(readers, ({ id }) => ids.has(id));
    const forecast = site.forecaster.current();
    const { jobs, fleet } = forecast;
    const runs = new Map<number, Run>();
    const queuedView = (stored: Job): QueuedJob => {
      const job = jobView(site, stored);
      const { target, state, worker, place, machineWait, secondsLeft, isOverdue } = job;
      const anonymous = { target, state, worker, place, machineWait, secondsLeft, isOverdue, details: null };
      const repository = repositories.find(({ id }) => id === stored.repositoryId);
      if (!repository) return anonymous;
      const run = runs.get(stored.runId) ?? site.store.runs.get(stored.runId);
      runs.set(run.id, run);
      return mayList(run, repository)
        ? { ...anonymous, details: { run: runView(site, run, repository), job } }
        : anonymous;
    };
    const readable = new Set(repositories.map(({ id }) => id));
    const shown = frontOfQueue(forecast, QUEUED_JOBS_SHOWN, ({ repositoryId }) => readable.has(repositoryId));
    const holders = new Set(jobs.map(({ worker }) => worker));
    return {
      jobs: shown.map(queuedView),
      moreJobs: jobs.length - shown.length,
      workers: fleet.workers.map(({ name, tagSets, isPresent, isBusy, seenAt }) => ({
        name,
        tagSets,
        state: !isPresent ? 'away' : isBusy || holders.has(name) ? 'busy' : 'idle',
        seenAt: toTime(seenAt),
      })),
      declaredTargets: fleet.declared,
      onDemand: onDemandView(site),
    };
  },

  async listRepositories(site, _input, readers) {
    const { access, store } = site;
    const { repositories, unreachable } = await access.readable(readers, () => true);
    const dated = repositories
      .map((repository) => ({ repository, at: store.pageQueries.lastRunAt(repository.id) }))
      .sort((a, b) => (b.at ?? 0) - (a.at ?? 0) || a.repository.name.localeCompare(b.repository.name));
    return {
      repositories: dated.map(({ repository, at }) => ({
        ...repositoryView(site, repository),
        lastRunAt: toOptionalTime(at),
      })),
      isComplete: unreachable.length === 0,
    };
  },

  async listRuns(site, { before = Number.MAX_SAFE_INTEGER, ...name }, readers) {
    const { store } = site;
    const repository = await site.access.require(readers, name);
    const ids = store.pageQueries.runIdsBefore(repository.id, before, RUNS_PER_PAGE + 1);
    const runs = ids.slice(0, RUNS_PER_PAGE).map((id) => store.runs.get(id));
    return {
      repository: repositoryView(site, repository),
      runs: runs
        .filter((run) => mayList(run, repository))
        .map((run) => ({
          ...runView(site, run, repository),
          jobs: store.jobs.ofRun(run.id).map((job) => jobView(site, job)),
        })),
      next: ids.length > RUNS_PER_PAGE ? (runs.at(-1)?.id ?? null) : null,
    };
  },
};
