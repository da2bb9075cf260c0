import { randomUUID } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { manifestSchema } from '../model/app-manifest.js';
import type { Model } from '../model/model.js';

type Posted = { Body: { manifest: string }; Params: { org?: string }; Querystring: { state?: string } };

/** Takes an App's manifest from a form. Where GitHub would ask for a click, it sends the browser straight back. */
export function serveNewApp(server: FastifyInstance, model: Model): void {
  for (const path of ['/settings/apps/new', '/organizations/:org/settings/apps/new']) {
    server.post<Posted>(path, ({ body, params, query }, reply) => {
      const { data: manifest, error } = manifestSchema.safeParse(JSON.parse(body.manifest));
      if (!manifest) return reply.code(422).type('text/plain').send(z.prettifyError(error));
      const code = randomUUID();
      model.manifests.set(code, { ...manifest, owner: params.org ?? model.app.bot.login });
      return reply.redirect(`${manifest.redirect_url}?${new URLSearchParams({ code, state: query.state ?? '' })}`, 303);
    });
  }
}
