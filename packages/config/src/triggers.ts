import { CronExpressionParser } from 'cron-parser';
import { z } from 'zod';
import { keys, list, listOf, matching, paths, text } from './values.js';

const filterSchema = keys({
  branches: list.describe('Globs of branches. For a pull request, they are its base.').optional(),
  paths: paths.describe('Only when a file that matches these globs has changed.').optional(),
});
export type EventFilter = z.infer<typeof filterSchema>;

/** As in a GitHub workflow, a key with no value asks for the event with no filter. */
const event = z
  .union([filterSchema, z.boolean(), z.null()], 'expected true, or keys such as paths')
  .transform((value): EventFilter | undefined => (value === false ? undefined : value === true ? {} : (value ?? {})));

/** The first time after `after` that a cron line names, in UTC. */
export function nextScheduled(line: string, after: number): number {
  return CronExpressionParser.parse(line, { currentDate: after, tz: 'UTC' }).next().getTime();
}

function isCron(line: string): boolean {
  try {
    return line.trim().split(/\s+/).length === 5 && !/\bH\b/.test(line) && nextScheduled(line, 0) > 0;
  } catch {
    return false;
  }
}

export const triggersSchema = keys({
  phrase: matching(/^(?=.{4,100}$)\S+( \S+)+$/, 'two words or more, such as "test linker perf"')
    .describe('Words that start the suite when a line of a comment begins with them.')
    .optional(),
  pull_request: event.describe('Run on every pull request from a branch of this repository.').optional(),
  push: event.describe('Run on every push. By default the branch is the default branch.').optional(),
  schedule: listOf(text.refine(isCron, 'expected five cron fields, such as "0 3 * * *"'), 'a cron line, or a list')
    .describe('Run on the default branch at these times, as cron lines in UTC.')
    .optional(),
});
