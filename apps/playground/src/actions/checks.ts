import { checkRunJson, checkSuiteJson } from '../json/check.js';
import type { Model } from '../model/model.js';
import { type Account, type CheckRunRecord, latestCheckRuns, type RepositoryRecord } from '../model/records.js';
import { requireWrite } from '../model/roles.js';
import { found, Refusal } from '../refusal.js';
import { sendEvent } from '../webhooks/events.js';

export function checkRunOf(repository: RepositoryRecord, id: string | number): CheckRunRecord {
  return found(repository.checkRuns.find((run) => String(run.id) === String(id)));
}

/** As on GitHub, the check run stays as it is. What follows is up to the App. */
export function rerunCheck(model: Model, run: CheckRunRecord, person: Account, identifier: string | undefined): void {
  requireWrite(person, run.repository);
  if (run.status !== 'completed') throw new Refusal(422, 'Only a completed check run has buttons');
  if (identifier !== undefined && !run.actions.some((action) => action.identifier === identifier))
    throw new Refusal(404, 'There is no such button');
  const action =
    identifier === undefined
      ? { action: 'rerequested' }
      : { action: 'requested_action', requested_action: { identifier } };
  sendEvent(model, run.repository, person, 'check_run', { ...action, check_run: checkRunJson(model, run) });
}

export async function rerunAllChecks(
  model: Model,
  repository: RepositoryRecord,
  person: Account,
  commit: string,
): Promise<void> {
  const first = found(latestCheckRuns(repository, commit)[0], 'That commit has no check runs');
  const check_suite = await checkSuiteJson(model, first);
  sendEvent(model, repository, person, 'check_suite', { action: 'rerequested', check_suite });
}
