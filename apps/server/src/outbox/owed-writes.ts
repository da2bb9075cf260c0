import type { Context } from '../context.js';
import { hasCheck } from '../jobs/has-check.js';

const HOUR_SECONDS = 3600;

/** By account, the writes that results will take within the hour. A job with no forecast may end at any time. */
export function owedWrites({ store, forecaster }: Context): Map<number, number> {
  const { jobs, secondsLeft } = forecaster.current();
  const accounts = new Map<number, number>();
  const owed = store.messages.countResults();
  for (const job of jobs.filter(({ id }) => (secondsLeft.get(id) ?? 0) <= HOUR_SECONDS)) {
    const id = accounts.get(job.repositoryId) ?? store.repositories.get(job.repositoryId).accountId;
    accounts.set(job.repositoryId, id);
    owed.set(id, (owed.get(id) ?? 0) + Number(job.origin === 'comment') + Number(hasCheck(job)));
  }
  return owed;
}
