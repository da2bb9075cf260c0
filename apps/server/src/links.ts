import type { Job } from '@perfbot/store';

/** The addresses on this server that comments point to. */
export class Links {
  constructor(
    /** A function, because the port may not be known until the server listens. */
    private readonly root: () => string,
    private readonly manualUrl: string | null,
  ) {}

  get manual(): string {
    return this.manualUrl ?? `${this.root()}/manual`;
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
