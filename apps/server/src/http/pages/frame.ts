import type { FastifyReply } from 'fastify';
import { h, type VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Site } from '../site.js';
import { type AssetName, assetOf } from './assets.js';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "frame-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
  // No string can become markup, even through a mistake in our own script.
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const SECTIONS = { Repositories: '/', Queue: '/queue', Manual: '/manual' };

export interface Page {
  title: string;
  section?: keyof typeof SECTIONS;
  /** What the server has rendered, or which of the script's pages takes its place. */
  main: VNode[] | { page: string; input: object };
}

/** Sends a page inside what all pages share. */
export function sendPage(site: Site, reply: FastifyReply, { title, section, main }: Page): FastifyReply {
  const { prefix } = site.links;
  const asset = (name: AssetName): string => `${prefix}/assets/${name}?v=${assetOf(name).version}`;
  const isRendered = Array.isArray(main);
  const head = [
    h('meta', { charset: 'utf-8' }),
    h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('meta', { name: 'color-scheme', content: 'light dark' }),
    h('title', null, `${title} · ${site.settings.name}`),
    h('link', { rel: 'icon', href: asset('icon.svg') }),
    h('link', { rel: 'stylesheet', href: asset('app.css') }),
    !isRendered && h('script', { type: 'module', src: asset('app.js') }),
  ];
  const logo = h('img', { src: asset('icon.svg'), alt: '', width: 22, height: 22 });
  const sections = Object.entries(SECTIONS).map(([name, path]) =>
    h('a', { href: prefix + path, 'aria-current': name === section ? 'page' : undefined }, name),
  );
  const body = [
    h('a', { class: 'skip', href: '#main' }, 'Skip to the content'),
    h('header', { class: 'site' }, [
      h('a', { class: 'brand', href: `${prefix}/` }, logo, site.settings.name),
      h('nav', { 'aria-label': 'Site' }, sections),
      account(site, reply),
    ]),
    isRendered
      ? h('main', { id: 'main' }, main)
      : h('main', { id: 'main', 'data-page': main.page, 'data-input': JSON.stringify(main.input) }, [
          h('noscript', null, 'This page needs JavaScript. Its data is also in the API.'),
        ]),
    h('footer', { class: 'site' }, h('a', { href: `${prefix}/api/v1/openapi.json` }, 'JSON API')),
  ];
  const root = { lang: 'en', 'data-prefix': prefix, 'data-forges': site.forges.all.length };
  const page = h('html', root, h('head', null, head), h('body', null, body));
  reply.header('content-security-policy', POLICY).type('text/html; charset=utf-8');
  return reply.send(`<!doctype html>${renderToString(page)}`);
}

/** The forges at which the visitor can sign in, and has not. */
export function signInsOf(
  { links, sessions, forges }: Site,
  { request }: FastifyReply,
): { key: string; name: string; href: string }[] {
  const next = request.url.startsWith('/sign-') ? '/' : request.url;
  const done = sessions.of(request).map(({ forge }) => forge);
  return forges.all
    .filter(({ signIn, kind }) => signIn && !done.includes(kind.key))
    .map(({ kind: { key, name } }) => {
      const query = new URLSearchParams({ next, ...(forges.all.length > 1 && { forge: key }) });
      return { key, name, href: `${links.prefix}/sign-in?${query}` };
    });
}

function account(site: Site, reply: FastifyReply): VNode {
  const { forges, sessions, links } = site;
  const on = (word: string, forgeName: string): string => (forges.all.length > 1 ? ` ${word} ${forgeName}` : '');
  const own = sessions.of(reply.request);
  return h('form', { class: 'account', method: 'post', action: `${links.prefix}/sign-out` }, [
    own.map((session) => h('span', null, session.user.login + on('on', forges.nameOf(session)))),
    signInsOf(site, reply).map(({ name, href }) => h('a', { class: 'button', href }, `Sign in${on('with', name)}`)),
    own.length > 0 && h('button', null, 'Sign out'),
  ]) as VNode;
}
