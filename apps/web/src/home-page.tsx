import type { VNode } from 'preact';
import { Badge, Empty, Loaded } from './parts/states.js';
import { Ago } from './parts/text.js';
import { repositoryPath } from './urls.js';
import { IDLE_REFRESH_MS, useApi } from './use-api.js';

export function HomePage({ botName, signInUrl }: { botName: string; signInUrl: string | null }): VNode {
  return (
    <>
      <header class="heading">
        <h1>Repositories</h1>
        <p class="muted">
          Comment <code>@{botName}</code> on a pull request to compare it with its base.{' '}
          {signInUrl && (
            <>
              <a href={signInUrl}>Sign in with GitHub</a> to see private repositories.
            </>
          )}
        </p>
      </header>
      <Loaded asked={useApi('listRepositories', {}, () => IDLE_REFRESH_MS)}>
        {({ repositories, isComplete }) => (
          <>
            {!isComplete && <p class="notice warn">Some are missing, because GitHub didn't say who may read them.</p>}
            {repositories.length === 0 ? (
              <Empty title="No repositories to show">One appears here when the App is installed on it.</Empty>
            ) : (
              <ul class="card rows">
                {repositories.map((repository) => (
                  <li key={repository.url} class="spread">
                    <span>
                      <a class="subject" href={repositoryPath(repository)}>
                        {repository.owner}/{repository.name}
                      </a>{' '}
                      {repository.isPrivate && <Badge tone="plain">Private</Badge>}
                    </span>
                    <span class="muted small">
                      {repository.lastRunAt ? 'Last run ' : 'No runs yet'}
                      {repository.lastRunAt && <Ago at={repository.lastRunAt} />}
                    </span>
                  </li>
                ))}
              </ul>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
