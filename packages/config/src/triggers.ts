import { createRequire } from 'node:module';
import { z } from 'zod';
import { pullRequestSchema, pushSchema } from './event-filter.js';
import { keys, listOf, matching, text, unknownKey } from './values.js';
import { EVENT_ADVICE } from './workflow-advice.js';

/** Loaded on demand: it is slow to load, and few configurations have a schedule. */
const cron = (): typeof import('cron-parser') => createRequire(import.meta.url)('cron-parser');

/** The first time after `after` that a cron line names, in UTC. */
export function nextScheduled(line: string, after: number): number {
  return cron().CronExpressionParser.parse(line, { currentDate: after, tz: 'UTC' }).next().getTime();
}

function isCron(line: string): boolean {
  try {
    return line.trim().split(/\s+/).length === 5 && !/\bH\b/.test(line) && nextScheduled(line, 0) > 0;
  } catch {
    return false;
  }
}

const cronLine = text.refine(isCron, 'expected five cron fields, such as "0 3 * * *"');
const cronEntry = keys({ cron: cronLine }, { timezone: 'Times are in UTC. Convert the hour, and remove it' });
const scheduleSchema = listOf(
  z.union([cronLine, cronEntry.transform(({ cron }) => cron)], 'expected a cron line'),
  'a cron line, or a list',
).refine((lines) => lines.length > 0, 'is empty. Add a cron line, or leave it out');

const eventsSchema = keys(
  {
    phrase: matching(/^(?=.{4,100}$)\S+( \S+)+$/, 'two words or more, such as "test linker perf"')
      .describe('Words that start the suite when a line of a comment begins with them.')
      .optional(),
    pull_request: pullRequestSchema.describe('Run on every pull request from a branch of this repository.').optional(),
    push: pushSchema.describe('Run on every push. By default the branch is the default branch.').optional(),
    schedule: scheduleSchema.describe('Run on the default branch at these times, as cron lines in UTC.').optional(),
    workflow_dispatch: z
      .union(
        [keys({}, { inputs: "Declare them under the suite's params, and set them with -param" }), z.null()],
        'takes no value: a command can always start a suite',
      )
      .describe('Run on request, by a command in a comment. Every suite does.')
      .optional(),
  },
  EVENT_ADVICE,
);
type Triggers = z.infer<typeof eventsSchema>;

const eventName = z.enum(['push', 'pull_request', 'workflow_dispatch'], {
  error: ({ input }) => {
    if (input === 'schedule') return 'needs its times. Write on with keys, as in on: { schedule: 0 3 * * * }';
    if (input === 'phrase') return 'needs its words. Write on with keys, as in on: { phrase: test size perf }';
    if (typeof input !== 'string')
      return "expected an event's name. To give one keys, write on with keys and no dashes";
    return unknownKey(input, Object.keys(eventsSchema.shape), EVENT_ADVICE)
      .replace('key', 'event')
      .replace('The keys', 'The events');
  },
});

/** As in a workflow: keys, one event's name, or a list of names. */
export const triggersSchema: z.ZodType<Triggers> = z.union([
  eventsSchema,
  listOf(eventName, 'events, as in on: [push, pull_request]').transform((names) =>
    Object.fromEntries(names.map((name) => [name, {}])),
  ),
]);
