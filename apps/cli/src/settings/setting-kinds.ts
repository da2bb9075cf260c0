import { parseOperatorTarget } from '@perfbot/command';
import { z } from 'zod';

export { httpUrl, listOf } from '@perfbot/contracts/settings';

export const redisAddress = z
  .string()
  .regex(/^(rediss?:\/\/|\/)\S+$/, 'expected redis://…, rediss://… or the absolute path of a socket');

export const workerToken = z.string().regex(/^[!-~]{16,}$/, 'expected 16 or more ASCII characters, with no spaces');

/** Tags joined by `_`. A tag that perfbot doesn't know is the operator's own. */
export const target = z.string().transform((word, context) => {
  const tags = parseOperatorTarget(word);
  if (tags) return tags;
  context.addIssue(`${word} can't be a target: expected tags that one machine can have, and no word of a command`);
  return z.NEVER;
});
