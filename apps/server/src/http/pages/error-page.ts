import type { FastifyReply } from 'fastify';
import { h, type VNode } from 'preact';
import type { Site } from '../site.js';
import { sendPage, signInUrl } from './frame.js';

/** A page for a person who has followed a link, and JSON for everyone else. */
export function sendError(site: Site, reply: FastifyReply, status: number, message: string): FastifyReply {
  const { headers, url } = reply.code(status).request;
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (url.startsWith('/api/') || !headers.accept?.includes('text/html')) return reply.send({ error: message });
  const signIn = status === 401 && signInUrl(site, reply);
  if (signIn) return reply.redirect(signIn, 302);
  const title = { 404: 'Not found', 410: 'This link has expired' }[status] ?? "That didn't work";
  const href = /^\/(repos|sign-in)\b/.test(url) && signInUrl(site, reply);
  const content = [
    h('h1', null, title),
    h('p', null, message),
    href
      ? h('a', { class: 'button primary', href }, `Sign in with ${site.signInForge?.kind.name}`)
      : h('a', { class: 'button', href: `${site.links.prefix}/` }, 'See the repositories'),
  ];
  return sendPage(site, reply, { title, main: [h('div', { class: 'dead-end' }, content) as VNode] });
}
