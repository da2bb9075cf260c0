// What the entries of all providers have in common.
import { parseOperatorTarget, traitsOf } from '@perfbot/command';
import { values } from '@perfbot/config';
import { z } from 'zod';

const tags = values.text.transform((word, context) => {
  const written = parseOperatorTarget(word);
  if (written) return withImplied(written);
  context.addIssue('expected tags that one machine can have, joined by _, such as linux_arm64');
  return z.NEVER;
});

export const COMMON_KEYS = { tags, provider: values.text, env: values.variables.default({}) };

/** A family implies its maker and its architecture, and a release its system. */
export function withImplied(written: string[]): string[] {
  return [...new Set([...written, ...written.flatMap((tag) => Object.values(traitsOf(tag)))])];
}

/** Such as `architecture: arm64`. */
export function traitsOfAll(all: string[]): Record<string, string | undefined> {
  return Object.assign({}, ...all.map(traitsOf));
}

/** For a schema's `transform`. */
export function refuse(context: z.RefinementCtx, key: string, message: string): never {
  context.addIssue({ code: 'custom', path: [key], message });
  return z.NEVER;
}
