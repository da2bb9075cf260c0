import { createHmac } from 'node:crypto';
import { Refusal } from '@perfbot/bot';
import { ForgeError } from '@perfbot/forge';
import type { FastifyInstance } from 'fastify';
import type { Context } from '../context.js';
import { backfillSchema, startBackfill } from '../history/backfill.js';
import { HttpError } from './http-error.js';
import { isSameSecret } from './same-secret.js';

export const BACKFILL_PATH = '/operator/backfill';

/** It counts for the forge whose webhook secret it is made from, which workers lack. It can't stand in for that. */
export function operatorToken(webhookSecret: string): string {
  return createHmac('sha256', `operator ${webhookSecret}`).update('perfbot').digest('hex');
}

/** The charts of filed issues, and the call behind `perfbot history backfill`. */
export function addHistoryRoutes(http: FastifyInstance, context: Context): void {
  http.get<{ Params: { link: string } }>('/charts/:link.svg', (request, reply) => {
    const { link } = request.params;
    const svg = /^[\da-f]+$/.test(link) ? context.store.findings.findChart(link) : null;
    if (svg === null) throw new HttpError(404, 'There is no chart at this link.');
    const headers = {
      'content-security-policy': "sandbox; default-src 'none'; style-src 'unsafe-inline'",
      'cache-control': 'private, no-cache',
      'x-robots-tag': 'noindex',
    };
    return reply.headers(headers).type('image/svg+xml; charset=utf-8').send(svg);
  });

  http.post(BACKFILL_PATH, async (request) => {
    const given = request.headers.authorization?.replace(/^Bearer /, '').split(',') ?? [];
    const isGiven = (secret: string): boolean => given.some((one) => isSameSecret(one, operatorToken(secret)));
    const forges = context.forges.all.filter(({ settings }) => settings.webhookSecrets.some(isGiven));
    const variables = context.forges.all.map(({ kind }) => kind.secretVariable).join(' or ');
    if (forges.length === 0) throw new HttpError(401, `${variables} is not the server's.`);
    return startBackfill(context, forges, backfillSchema.parse(request.body)).catch((error: unknown) => {
      if (error instanceof Refusal) throw new HttpError(422, error.message);
      throw error instanceof ForgeError ? new HttpError(502, error.message) : error;
    });
  });
}
