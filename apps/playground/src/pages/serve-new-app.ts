import { randomUUID } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { World } from '../world/world.js';

const LOOPBACK = /^http:\/\/(127\.0\.0\.1|localhost)(:\d+)?(\/|$)/;

const manifestSchema = z.object({
  url: z.url(),
  public: z.boolean().default(false),
  // The code leads to the App's key, so it goes to no other site.
  redirect_url: z.url().regex(LOOPBACK),
  hook_attributes: z.object({ url: z.url() }).optional(),
  callback_urls: z.array(z.url()).default([]),
  default_permissions: z.record(z.string(), z.enum(['read', 'write'])).default({}),
  default_events: z.array(z.string()).default([]),
});
export type Manifest = z.infer<typeof manifestSchema> & { owner: string };

type Posted = { Body: string; Params: { org?: string }; Querystring: { state?: string } };

/** Takes an App's manifest from a form. Where GitHub would ask for a click, it sends the browser straight back. */
export function serveNewApp(server: FastifyInstance, world: World): void {
  server.addContentTypeParser('application/x-www-form-urlencoded', { parseAs: 'string' }, (_request, text, done) =>
    done(null, new URLSearchParams(String(text)).get('manifest')),
  );
  for (const path of ['/settings/apps/new', '/organizations/:org/settings/apps/new']) {
    server.post<Posted>(path, ({ body, params, query }, reply) => {
      const { data: manifest, error } = manifestSchema.safeParse(JSON.parse(body));
      if (!manifest) return reply.code(422).type('text/plain').send(z.prettifyError(error));
      const code = randomUUID();
      world.manifests.set(code, { ...manifest, owner: params.org ?? world.app.bot.login });
      return reply.redirect(`${manifest.redirect_url}?${new URLSearchParams({ code, state: query.state ?? '' })}`, 303);
    });
  }
}
