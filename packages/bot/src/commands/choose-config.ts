import { CONFIG_PATH } from '@perfbot/contracts';
import type { Host } from '../host.js';
import { noSuchCommit } from '../messages/commits.js';
import { configIsOperators, configNeedsWrite, noConfigAt } from '../messages/config.js';
import { decodeConfigWith, type RepositoryConfig } from '../repository-config.js';
import type { CommandSource } from './command-source.js';
import { Refusal } from './refusal.js';

/** The standing configuration, which a pull request can't change, unless `-config` names a commit's. */
export async function chooseConfig(
  host: Host,
  { reader, posting }: CommandSource,
  hash: string | null,
): Promise<RepositoryConfig> {
  const { repository } = reader;
  if (hash === null) return host.configs.read(repository);
  // A configuration chooses images and other repositories, which is more than the operator's allow list grants.
  if (!(await reader.canWrite(posting.author.login))) throw new Refusal(configNeedsWrite());
  const operators = await host.configs.operatorFile(repository);
  if (operators !== undefined) throw new Refusal(configIsOperators(operators));

  const commit = (await reader.commit(hash))?.id;
  // The forge takes a branch or a tag of that name before a commit.
  if (!commit?.startsWith(hash)) throw new Refusal(noSuchCommit(hash, repository));
  const file = await reader.file(CONFIG_PATH, commit);
  if (file === null) throw new Refusal(noConfigAt(repository, commit));
  return decodeConfigWith(host.readConfig, { kind: 'commit', commit }, file);
}
