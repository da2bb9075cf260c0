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
  const page = h('html', { lang: 'en', 'data-prefix': prefix }, h('head', null, head), h('body', null, body));
  reply.header('content-security-policy', POLICY).type('text/html; charset=utf-8');
  return reply.send(`<!doctype html>${renderToString(page)}`);
}

/** Null for a visitor who can't sign in, or has. */
export function signInUrl({ links, sessions, signInForge }: Site, { request }: FastifyReply): string | null {
  if (!signInForge || sessions.of(request)) return null;
  const next = request.url.startsWith('/sign-') ? '/' : request.url;
  return `${links.prefix}/sign-in?${new URLSearchParams({ next })}`;
}

function account(site: Site, reply: FastifyReply): VNode | null {
  const session = site.sessions.of(reply.request);
  const href = signInUrl(site, reply);
  if (href) return h('div', { class: 'account' }, h('a', { class: 'button', href }, 'Sign in')) as VNode;
  if (!session) return null;
  const form = { class: 'account', method: 'post', action: `${site.links.prefix}/sign-out` };
  return h('form', form, h('span', null, session.user.login), h('button', null, 'Sign out')) as VNode;
}
