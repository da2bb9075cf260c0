import { z } from 'zod';
import type { Connection } from './connection.js';
import { userSchema } from './schemas.js';

export const grantsSchema = z.record(z.string(), z.string());

/** An enterprise's account has no login. */
const installationSchema = z.object({
  id: z.number(),
  account: userSchema.partial().nullable(),
  suspended_at: z.string().nullable(),
  permissions: grantsSchema,
});

type Installation = { id: number; owner: string; isOrganization: boolean; permissions: Record<string, string> };

/** Those that are not suspended. */
export async function* installationsOf(app: Connection): AsyncGenerator<Installation> {
  for await (const { account, suspended_at, ...rest } of app.list('GET /app/installations', {}, installationSchema)) {
    if (account?.login && !suspended_at)
      yield { ...rest, owner: account.login, isOrganization: account.type === 'Organization' };
  }
}
