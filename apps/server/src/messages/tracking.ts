import type { Asked } from '@perfbot/bot';
import { commandBlock } from '@perfbot/bot';
import { fullName, type Repository } from '@perfbot/forge';
import { inlineCode } from '@perfbot/report';
import type { Thread } from '../store/index.js';

export function trackingTitle(pull: number, requester: string): string {
  return `Benchmarks for #${pull} (${requester})`;
}

export function echoCommand({ command, url }: Asked, repository: Repository, pull: number, name: string): string {
  return [
    `Running [this command](${url}) for ${fullName(repository)}#${pull}:`,
    commandBlock(command, name),
    'The results come here, and a command in this issue means that pull request.',
  ].join('\n\n');
}

export function trackingLink({ repository, number, url }: Thread, requester: string): string {
  return `The benchmarks for ${inlineCode(requester)} are in [${fullName(repository)}#${number}](${url}).`;
}

export function trackingFailed(why: string): string {
  return `I can't write in the tracking issue (${why}), so my replies come here.`;
}
