import type { RepositoryRecord } from '../model/records.js';
import { type Html, html } from './html.js';

export const stylesheets = ['page.css', 'thread.css', 'markdown.css', 'diff.css'];

/** The children of an element with `data-live` are kept current by the page's script, which knows them by their ids. */
export function layout(title: string, repository: RepositoryRecord | null, content: Html): string {
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Playground</title>
  <link rel="icon" href="/-/icon.svg">
  ${stylesheets.map((name) => html`<link rel="stylesheet" href="/-/${name}">`)}
  <script type="module" src="/-/page.js"></script>
</head>
<body>
  <nav class="site" aria-label="Site">
    <a href="/"><img src="/-/icon.svg" alt="" width="24" height="24"> Playground</a>
    ${repository && html`<span aria-hidden="true">/</span><a href="/${repository.fullName}">${repository.fullName}</a>`}
    <span class="offline" id="offline" role="status" hidden>Not connected</span>
  </nav>
  <main>${content}</main>
</body>
</html>`.source;
}

export function errorPage(status: number, message: string): string {
  const content = html`<h1>${status}</h1><p id="problem">${message}</p><p><a href="/">See all repositories</a></p>`;
  return layout(String(status), null, content);
}
