import type { PipelineSettings } from '@perfbot/pipeline';
import type { JobQueue } from '@perfbot/queue';
import type { Logger } from 'pino';

export interface WorkerSettings {
  serverUrl: string;
  token: string;
  /** Where this machine reaches Redis, or the queue of a server in this process. Null is where the server says. */
  queue: string | JobQueue | null;
  pipeline: Omit<PipelineSettings, 'owner'>;
  log: Logger;
  /** Unique among the server's workers. By default it is made from the host's name and the tags. */
  name?: string;
  /** The operator's. One that names an architecture, a maker, a family or a cloud replaces what was detected. */
  tags?: string[];
  /** It leaves after its first job. */
  once?: boolean;
  /** Images by release tag, such as `ubuntu2404`. */
  systems?: Record<string, string>;
}
