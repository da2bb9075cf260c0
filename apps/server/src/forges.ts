import {
  type Forge,
  ForgeError,
  isSameName,
  kindOf,
  type Repository,
  type RepositoryReader,
  type ThreadWriter,
} from '@perfbot/forge';

type OnForge = Pick<Repository, 'forge'>;

/** The forges that this server is connected to. */
export class Forges {
  constructor(readonly all: Forge[]) {}

  /** A stored repository's forge may have been taken out of the settings since. */
  find({ forge }: OnForge): Forge | undefined {
    return this.all.find(({ kind }) => kind.key === forge);
  }

  of(repository: OnForge): Forge {
    const forge = this.find(repository);
    if (!forge) throw new ForgeError(`This server is no longer set up for ${this.nameOf(repository)}.`, 'refused');
    return forge;
  }

  /** What its operator calls it. */
  nameOf(repository: OnForge): string {
    return (this.find(repository)?.kind ?? kindOf(repository)).name;
  }

  /** Whether workers fetch its code through this server. */
  relays(repository: OnForge): boolean {
    return 'relay' in (this.find(repository)?.gitAccess ?? {});
  }

  serves(repository: OnForge & { owner: string }): boolean {
    const owners = this.find(repository)?.settings.owners ?? [];
    return owners.some((owner) => owner === '*' || isSameName(owner, repository.owner));
  }

  reader(repository: Repository): RepositoryReader {
    return this.of(repository).reader(repository);
  }

  writer(repository: Repository): ThreadWriter {
    return this.of(repository).writer(repository);
  }

  /** For a sentence that is about no one repository. */
  get names(): string {
    return this.all.map(({ kind }) => kind.name).join(' or ');
  }
}
