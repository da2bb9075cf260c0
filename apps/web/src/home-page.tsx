import { Fragment, type VNode } from 'preact';
import { Badge, Empty, Loaded } from './parts/states.js';
import { Ago } from './parts/text.js';
import { fullNameOf, repositoryPath } from './urls.js';
import { IDLE_REFRESH_MS, RETRY_MS, useApi } from './use-api.js';

interface HomeInput {
  botName: string;
  forgeNames: string;
  signIns: { name: string; href: string }[];
}

export function HomePage({ botName, forgeNames, signIns }: HomeInput): VNode {
  return (
    <>
      <header class="heading">
        <h1>Repositories</h1>
        <p class="muted">
          Comment <code>@{botName}</code> on a pull request to compare it with its base.{' '}
          {signIns.map(({ name, href }, index) => (
            <Fragment key={href}>
              {index > 0 && ' or '}
              <a href={href}>{index > 0 ? `with ${name}` : `Sign in with ${name}`}</a>
            </Fragment>
          ))}
          {signIns.length > 0 && ' to see private repositories.'}
        </p>
      </header>
      <Loaded asked={useApi('listRepositories', {}, ({ isComplete }) => (isComplete ? IDLE_REFRESH_MS : RETRY_MS))}>
        {({ repositories, isComplete }) => (
          <>
            {!isComplete && (
              <p class="notice warn">Some are missing, because {forgeNames} can't be reached. Trying again.</p>
            )}
            {repositories.length === 0 ? (
              isComplete && (
                <Empty title="No repositories to show">One appears here when the bot is given access to it.</Empty>
              )
            ) : (
              <ul class="card rows">
                {repositories.map((repository) => (
                  <li key={repository.url} class="spread">
                    <span>
                      <a class="subject" href={repositoryPath(repository)}>
                        {fullNameOf(repository)}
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
