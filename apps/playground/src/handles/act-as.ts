import type { Model } from '../model/model.js';
import type { Account, RepositoryRecord } from '../model/records.js';
import { requireRead } from '../model/roles.js';
import { Refusal } from '../refusal.js';

/** The login of the person who does something. */
export type Actor = { as: string };

/** Does something in a repository as a person who can see it, and waits for the webhooks that it causes. */
export function actAs<T>(
  model: Model,
  login: string,
  repository: RepositoryRecord,
  action: (person: Account) => T | Promise<T>,
): Promise<T> {
  return model.deliveries.after(() =>
    model.exclusively(async () => {
      if (model.repository(repository.owner.login, repository.name) !== repository) {
        throw new Refusal(404, `${repository.fullName} has been deleted`);
      }
      return action(requireRead(model.person(login), repository));
    }),
  );
}
