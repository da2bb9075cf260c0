import type { FastifyReply } from 'fastify';
import { h, type VNode } from 'preact';
import type { Unreachable } from '../http-error.js';
import type { Site } from '../site.js';
import { sendPage, signInsOf } from './frame.js';

const RETRY_SECONDS = 3;

/** A page for a person who has followed a link, and JSON for everyone else. `forge` is where signing in would help. */
export function sendError(
  site: Site,
  reply: FastifyReply,
  status: number,
  message: string,
  forge?: string,
): FastifyReply {
  reply.code(status);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (!wantsPage(reply)) return reply.send({ error: message });
  const signIns = signInsOf(site, reply).filter(({ key }) => key === (forge ?? key));
  if (status === 401 && signIns[0]) return reply.redirect(signIns[0].href, 302);
  const title = { 404: 'Not found', 410: 'This link has expired' }[status] ?? "That didn't work";
  const ways =
    /^\/(repos|sign-in)\b/.test(reply.request.url) && signIns.length > 0
      ? signIns.map(({ name, href }) => h('a', { class: 'button primary', href }, `Sign in with ${name}`))
      : [h('a', { class: 'button', href: `${site.links.prefix}/` }, 'See the repositories')];
  return sendDeadEnd(site, reply, title, message, ways as VNode[]);
}

export function sendUnreachable(site: Site, reply: FastifyReply, error: Unreachable): FastifyReply {
  reply.code(error.statusCode).header('retry-after', RETRY_SECONDS);
  if (!wantsPage(reply)) return reply.send({ error: error.message });
  const retry = h('a', { class: 'button primary', href: site.links.prefix + reply.request.url }, 'Try again') as VNode;
  const message = 'It has to say who may read this page. Nothing is known to be wrong with your access.';
  return sendDeadEnd(site, reply, `${error.forgeName} can't be reached`, message, [retry]);
}

function wantsPage({ request: { url, headers } }: FastifyReply): boolean {
  return !url.startsWith('/api/') && Boolean(headers.accept?.includes('text/html'));
}

function sendDeadEnd(site: Site, reply: FastifyReply, title: string, message: string, ways: VNode[]): FastifyReply {
  const content = [h('h1', null, title), h('p', null, message), ways.flatMap((way) => [way, ' '])];
  return sendPage(site, reply, { title, main: [h('div', { class: 'dead-end' }, content) as VNode] });
}
