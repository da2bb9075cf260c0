import { Refusal } from '../refusal.js';
import type { Account, RepositoryRecord } from '../world/records.js';
import { requireRead } from '../world/roles.js';
import type { World } from '../world/world.js';

/** The login of the person who does something. */
export type Actor = { as: string };

/** Does something in a repository as a person who can see it, and waits for the webhooks that it causes. */
export function actAs<T>(
  world: World,
  login: string,
  repository: RepositoryRecord,
  action: (person: Account) => T | Promise<T>,
): Promise<T> {
  return world.deliveries.after(() =>
    world.exclusively(async () => {
      if (world.repository(repository.owner.login, repository.name) !== repository) {
        throw new Refusal(404, `${repository.fullName} has been deleted`);
      }
      return action(requireRead(world.person(login), repository));
    }),
  );
}
