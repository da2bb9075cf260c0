import type { Run } from '../store/index.js';
import { commitLink, counted, example } from './formatting.js';

export function unreadCommandsNote(count: number): string {
  return `I read only the first command of a comment, so ${counted(count, 'more command')} went unread.`;
}

export function pullMovedOn({ repository, plan }: Run, head: string, name: string): string {
  const advice = plan.asked ? ` ${example(name, 'rerun')} measures that.` : '';
  return `The pull request has moved on since: its head is now ${commitLink(repository, head)}.${advice}`;
}
