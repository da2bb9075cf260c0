import type { RepositoryRecord, ThreadRecord } from '../model/records.js';
import { type Html, html } from './html.js';

const timeFormat = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });

export function time(date: Date): Html {
  return html`<time datetime="${date.toISOString()}">${timeFormat.format(date)}</time>`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function commitLink(repository: RepositoryRecord, sha: string): Html {
  return html`<a class="sha" href="/${repository.fullName}/commit/${sha}">${sha.slice(0, 7)}</a>`;
}

export function stateBadge(thread: ThreadRecord): Html {
  const closed = thread.pull?.merged ? 'Merged' : 'Closed';
  const state = thread.closedAt ? closed : 'Open';
  return html`<span class="state ${state.toLowerCase()}">${state}</span>`;
}
