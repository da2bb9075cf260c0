import { accountJson } from '../json/account.js';
import { installationJson } from '../json/app.js';
import { nodeId } from '../json/fields.js';
import type { RepositoryRecord } from '../world/records.js';
import type { World } from '../world/world.js';

/** For a repository that has just been given the App. Its owner's first makes the installation. */
export function announceInstalling(world: World, repository: RepositoryRecord): void {
  const installation = world.installationOn(repository);
  if (!installation) return;
  const { id, name, fullName } = repository;
  const listed = [{ id, node_id: nodeId('Repository', id), name, full_name: fullName, private: repository.private }];
  const isFirst = installation.repositories.size === 1;
  const payload = {
    ...(isFirst
      ? { action: 'created', repositories: listed }
      : { action: 'added', repository_selection: 'selected', repositories_added: listed, repositories_removed: [] }),
    installation: installationJson(world, installation),
    requester: null,
    sender: accountJson(world, repository.owner),
  };
  const event = isFirst ? 'installation' : 'installation_repositories';
  world.deliveries.send({ event, payload, installationId: installation.id, repositoryId: null });
}
