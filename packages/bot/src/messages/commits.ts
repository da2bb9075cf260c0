import type { Command } from '@perfbot/command';
import type { Side } from '@perfbot/contracts';
import { fullName, type PullRequest, type Repository } from '@perfbot/forge';
import { inlineCode } from '@perfbot/report';
import { commandBlock, commitLink, example } from './formatting.js';

export function noSuchPull(number: number): string {
  return `Nothing was run: \`-pr ${number}\` is not a pull request of this repository.`;
}

export function atNeedsPull(): string {
  return 'Nothing was run: `-at` picks a commit of a pull request. Add `-pr N`, or use `-commit` instead.';
}

export function notOfPull(at: string, pull: PullRequest): string {
  return `Nothing was run: ${inlineCode(at)} is not a commit of pull request ${pull.number}. For any other, use \`-commit\`.`;
}

export function noCommonHistory(pull: PullRequest): string {
  return `Nothing was run: the pull request shares no history with ${inlineCode(pull.base.branch)}. Use \`-commits a,b\`.`;
}

export function mergeNotFound(pull: PullRequest): string {
  return `Nothing was run: I can't tell where pull request ${pull.number} entered its base branch. Use \`-commits a,b\`.`;
}

export function unprovenHead(repository: Repository, pull: PullRequest, pinned: Command, name: string): string {
  return [
    "Nothing was run. Someone without write access can push to this pull request, and I can't be sure that its head " +
      `was there before your comment. Look at ${commitLink(repository, pull.head.commit)}, and if you trust it, post this:`,
    commandBlock(pinned, name),
  ].join('\n\n');
}

export function noSuchCommit(revision: string, repository: Repository): string {
  return (
    `Nothing was run: ${inlineCode(revision)} names no single commit of ${inlineCode(fullName(repository))}. ` +
    'Check its spelling, or give more of the hash.'
  );
}

export function movingPullRef(revision: string): string {
  return `Nothing was run: ${inlineCode(revision)} could move after your comment. Use \`-pr N\`, or the commit's hash.`;
}

export function tooFarBack(revision: string, limit: number): string {
  return `Nothing was run: ${inlineCode(revision)} goes too far back, as the limit is ${limit} commits. Give its hash.`;
}

export function notARange(from: string, to: string): string {
  return (
    `Nothing was run: ${inlineCode(from)} is not an ancestor of ${inlineCode(to)}. Put the older commit first, ` +
    `or compare just the two with ${inlineCode(`-commits ${from},${to}`)}.`
  );
}

export function turnedRound(base: Side): string {
  return `The commits were given newest first, so I turned them round: the base is the oldest, ${inlineCode(base.label)}.`;
}

export function olderThanBase(older: Side[], base: Side): string {
  const names = older.map(({ label }) => inlineCode(label)).join(', ');
  return `The base ${inlineCode(base.label)} is newer than ${names}. Where an older commit is faster, the code has since become slower.`;
}

export function rangeTooLong(from: string, to: string, limit: number): string {
  return (
    `Nothing was run: ${inlineCode(`${from}...${to}`)} holds too many commits, as the limit is ${limit.toLocaleString('en')}. ` +
    'Narrow the range, or list some of them.'
  );
}

/** `name` is the bot's, where a comment asked for the run. */
export function pullMovedOn(repository: Repository, head: string, name: string | null): string {
  const advice = name === null ? '' : ` ${example(name, 'rerun')} measures that.`;
  return `The pull request has moved on since: its head is now ${commitLink(repository, head)}.${advice}`;
}
