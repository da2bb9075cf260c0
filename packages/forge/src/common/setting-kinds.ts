import { listOf } from '@perfbot/contracts/settings';
import { z } from 'zod';

export const people = listOf(
  z.string().regex(/^@?[\w.-]+(\/[\w.-]+)?$/, 'expected logins, and teams as organisation/team'),
)
  .transform((entries) => entries.map((entry) => entry.replace(/^@/, '')))
  .optional();

export const repository = z
  .string()
  .regex(/^[\w.-]+\/[\w.-]+$/, 'expected owner/name')
  .transform((text) => ({ owner: text.slice(0, text.indexOf('/')), name: text.slice(text.indexOf('/') + 1) }));
