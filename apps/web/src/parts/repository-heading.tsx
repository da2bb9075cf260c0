import type { Repository } from '@perfbot/contracts/api';
import type { VNode } from 'preact';
import { historyPath, nameOf, repositoryPath } from '../urls.js';
import { Badge } from './states.js';

export interface RepositoryInput {
  repository: Repository;
  botName: string;
}

export function RepositoryHeading({ repository, tab }: { repository: Repository; tab: 'runs' | 'history' }): VNode {
  return (
    <header class="heading">
      <h1>
        <span class="muted">{nameOf(repository).owner} / </span>
        {repository.name} {repository.isPrivate && <Badge tone="plain">Private</Badge>}
      </h1>
      <nav class="tabs" aria-label="Repository">
        <a href={repositoryPath(repository)} aria-current={tab === 'runs' && 'page'}>
          Runs
        </a>
        <a href={historyPath(repository)} aria-current={tab === 'history' && 'page'}>
          History
        </a>
        <a href={repository.url}>On {repository.forge.name}</a>
      </nav>
    </header>
  );
}
