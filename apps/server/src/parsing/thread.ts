// What runs in a worker thread: all whose cost a repository or a comment decides.
import { once } from 'node:events';
import { createContext, Script } from 'node:vm';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { type ParsedComment, type ParseOptions, parseComment } from '@perfbot/command';
import {
  allowsBranch,
  type Config,
  ConfigError,
  type Discovery,
  discoverBenchmarks,
  type EventFilter,
  nextScheduled,
  parseConfig,
  pathFilter,
} from '@perfbot/config';
import type { Delivery, ForgeKind, WebhookRefusal } from '@perfbot/forge';
import { unpackPaths } from './packed-paths.js';

/** Far beyond what the largest sound input takes on a busy machine. */
const READING_SECONDS = 60;
const MATCHING_SECONDS = 10;

const CALL = new Script('work()');
const scope = createContext({ work: null });

/** Null when the time runs out. Only this can interrupt a regular expression. */
function within<Result>(seconds: number, work: () => Result): Result | null {
  scope.work = work;
  try {
    return CALL.runInContext(scope, { timeout: seconds * 1000 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return null;
    throw error;
  } finally {
    scope.work = null;
  }
}

/** An error loses its class between threads, so a mistake is returned. */
export function readConfig({ text, fileName }: { text: string | null; fileName: string }): Config | string {
  try {
    const config = within(READING_SECONDS, () => parseConfig(text, fileName));
    return config ?? `${fileName} takes over ${READING_SECONDS} seconds to read. Simplify it.`;
  } catch (error) {
    if (error instanceof ConfigError) return error.message;
    throw error;
  }
}

/** A mention's cost is bounded, but phrases multiply it. */
export function readComment({ body, options }: { body: string; options: ParseOptions }): ParsedComment {
  return within(READING_SECONDS, () => parseComment(body, options)) ?? parseComment(body, { ...options, phrases: [] });
}

/** The next time that each list of cron lines names. */
export function nextTimes({ schedules, after }: { schedules: string[][]; after: number }): number[] {
  const times = new Map([...new Set(schedules.flat())].map((line) => [line, nextScheduled(line, after)]));
  return schedules.map((lines) => lines.reduce((first, line) => Math.min(first, times.get(line) ?? first), Infinity));
}

/** As `allowsBranch` of each filter. Null when the globs take too long. */
export function matchBranch({
  filters,
  branch,
}: {
  filters: EventFilter[];
  branch: string;
}): (boolean | undefined)[] | null {
  return within(MATCHING_SECONDS, () => filters.map((filter) => allowsBranch(filter, branch)));
}

/** Whether each filter lets a change to these files start its suite. Null when the globs take too long. */
export function matchPaths({ filters, packed }: { filters: EventFilter[]; packed: string[] }): boolean[] | null {
  const paths = unpackPaths(packed);
  return within(MATCHING_SECONDS, () => filters.map(pathFilter).map((counts) => !counts || paths.some(counts)));
}

/** As `discoverBenchmarks`. A path that is sent to the port is answered with that file's text. */
export function discover({
  text,
  packed,
  port,
}: {
  text: string | null;
  packed: string[];
  port: MessagePort;
}): Promise<Discovery> {
  return discoverBenchmarks(text, {
    paths: unpackPaths(packed),
    async read(path) {
      const { port1, port2 } = new MessageChannel();
      port.postMessage({ path, reply: port2 }, [port2]);
      const [file] = await once(port1, 'message');
      port1.close();
      return file;
    },
  });
}

export async function openWebhook([forge, ...webhook]: [string, ...Parameters<ForgeKind['openWebhook']>]): Promise<
  Delivery | WebhookRefusal
> {
  // Loading it would delay every thread's first answer.
  const { kindOf } = await import('@perfbot/forge');
  return kindOf({ forge }).openWebhook(...webhook);
}
