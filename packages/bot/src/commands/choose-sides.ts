import type { Command } from '@perfbot/command';
import type { Side } from '@perfbot/contracts';
import { isSameName, type PullRequest, type RepositoryReader } from '@perfbot/forge';
import type { Host } from '../host.js';
import { atNeedsPull, noCommonHistory, noSuchPull, notOfPull, unprovenHead } from '../messages/commits.js';
import type { CommandSource } from './command-source.js';
import { wasHeadBefore } from './head-proof.js';
import { findMerge } from './merged-pull.js';
import { Refusal } from './refusal.js';
import { orderSides, resolveBisected, resolveCommits, resolveRevision } from './revisions.js';

export interface Choice {
  sides: Side[];
  /** Set when the open pull request's own code is measured. */
  pullHead: string | null;
  /** What the reader must know about their order. */
  notes?: string[];
}

/** Pins the commits of a run. `typed` is what the comment said, which for a rerun is less than `command`. */
export async function chooseSides(
  host: Host,
  source: CommandSource,
  command: Command,
  typed: Command,
): Promise<Choice> {
  const { reader } = source;
  if (command.action === 'bisect') {
    return { sides: await resolveBisected(reader, command, host.name), pullHead: null };
  }
  const number = command.pr ?? source.impliedPull;
  if (number === null && command.at !== null) throw new Refusal(atNeedsPull());
  if (number === null || command.commits.length > 0) {
    const revisions = command.commits.length > 0 ? command.commits : [reader.repository.defaultBranch];
    const sides = await resolveCommits(reader, revisions);
    if (command.self) return { sides: againstItself(sides), pullHead: null };
    const isList = revisions.length > 1;
    return { ...(isList ? await orderSides(reader, sides) : { sides }), pullHead: null };
  }

  const pull = await reader.pull(number);
  if (!pull) throw new Refusal(noSuchPull(number));
  const sides = await pullSides(host, reader, pull, command.at);
  if (command.self) return { sides: againstItself(sides), pullHead: null };
  if (pull.isMerged) return { sides, pullHead: null };

  if (command.at === null && !(await isHeadApproved(host, source, pull))) {
    const pinned = { ...typed, at: pull.head.commit };
    throw new Refusal(unprovenHead(reader.repository, pull, pinned, host.name));
  }
  return { sides, pullHead: pull.head.commit };
}

function againstItself(sides: Side[]): Side[] {
  return sides.slice(0, 1).flatMap((side) => [side, { ...side, label: `${side.label} again` }]);
}

async function pullSides(host: Host, reader: RepositoryReader, pull: PullRequest, at: string | null): Promise<Side[]> {
  const merge = pull.isMerged ? await findMerge(reader, pull) : null;
  if (merge && at === null) {
    return [
      { commit: merge.before, label: 'before' },
      { commit: merge.after, label: 'after' },
    ];
  }

  const head = at === null ? pull.head.commit : (await resolveRevision(reader, at)).id;
  // The forge takes a branch or a tag of that name before a commit.
  if (at !== null && !head.startsWith(at)) throw new Refusal(notOfPull(at, pull));
  // The branch may be gone, and a merged pull request is part of it.
  const mergeBase =
    (await reader.mergeBase(merge?.before ?? pull.base.branch, head)) ??
    (await reader.mergeBase(pull.base.commit, head));
  if (!mergeBase) throw new Refusal(noCommonHistory(pull));

  if (at !== null && head !== pull.head.commit) {
    const wasHead = host.headSightings(reader.repository, pull.number).some(({ commit }) => commit === head);
    const isOwnCommit = mergeBase !== head && (await reader.mergeBase(head, pull.head.commit)) === head;
    if (!wasHead && !isOwnCommit) throw new Refusal(notOfPull(at, pull));
  }
  return [
    { commit: mergeBase, label: pull.base.branch },
    { commit: head, label: 'PR' },
  ];
}

/** Whether the head is code that the commenter could have seen, or that only people with write access can push. */
async function isHeadApproved(host: Host, { reader, posting }: CommandSource, pull: PullRequest): Promise<boolean> {
  const { author, head } = pull;
  // Anyone can open a pull request from anyone's fork, and it is the fork's owner who can push to it.
  const isOwnBranch =
    author !== null && (head.repository?.isFork === false || isSameName(head.repository?.owner ?? '', author));
  if (isOwnBranch && (await reader.canWrite(author))) return true;

  const lastPush = await reader.lastPush(pull);
  const sightings = host.headSightings(reader.repository, pull.number);
  return wasHeadBefore(posting.writtenAt, { pull, lastPush, sightings });
}
