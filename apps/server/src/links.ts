import type { ForgeKind } from '@perfbot/forge';
import type { Job, Run } from './store/index.js';

/** The addresses on this server that comments and pages point to. */
export class Links {
  constructor(
    /** A function, because the port may not be known until the server listens. */
    readonly root: () => string,
    private readonly manualUrl: string | null,
  ) {}

  /** What a proxy takes off the front of each path. It is empty at the root of a host. */
  get prefix(): string {
    return new URL(this.root()).pathname.replace(/\/$/, '');
  }

  get manual(): string {
    return this.manualUrl ?? `${this.root()}/manual`;
  }

  signInCallback({ callbackPath }: ForgeKind): string {
    return this.root() + callbackPath;
  }

  /** The run's page, opened at that job. */
  run(run: Run, job?: Job): string {
    return `${this.root()}/runs/${run.link}${job ? `?job=${job.id}` : ''}`;
  }

  log(job: Job): string {
    return `${this.root()}/jobs/${job.link}/log.txt`;
  }

  chart(link: string): string {
    return `${this.root()}/charts/${link}.svg`;
  }

  zip(job: Job): string {
    return `${this.root()}/jobs/${job.link}/artifacts.zip`;
  }
}
