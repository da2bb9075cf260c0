import { type Command, LIMITS } from '@perfbot/command';
import { CONFIG_PATH } from '@perfbot/contracts';
import type { Repository } from '@perfbot/forge';
import { listed } from '@perfbot/harnesses';
import { codeBlock, inlineCode } from '@perfbot/report';
import type { ConfigPlace } from '../config-place.js';
import { commandBlock, commitLink, shortId } from './formatting.js';

export function configName(place: ConfigPlace): string {
  if (place.kind === 'server') return `my operator's file ${inlineCode(place.name)}`;
  return `\`${CONFIG_PATH}\` ${place.kind === 'commit' ? `at \`${shortId(place.commit)}\`` : 'on the default branch'}`;
}

export function badConfig(place: ConfigPlace, message: string): string {
  return `Nothing can run, because of ${configName(place)}.\n\n${codeBlock(message.slice(0, 2000))}`;
}

export function unreadableConfig(place: ConfigPlace): string {
  return `Nothing can run, because of ${configName(place)}. It is too large, or it is not a plain file.`;
}

export function tooManyConfigTargets(place: ConfigPlace, key: string): string {
  return `In ${configName(place)}, ${inlineCode(key)} has too many entries: the limit is ${LIMITS.targets}.`;
}

export function unknownConfigTarget(place: ConfigPlace, key: string, word: string, targetTable: string): string {
  const mistake = `${inlineCode(word.slice(0, 100))} is not a target`;
  return `In ${inlineCode(key)} of ${configName(place)}, ${mistake}.\n\n${targetTable}`;
}

export function configNeedsWrite(): string {
  return 'Nothing was run: `-config` takes write access to the repository, whoever else may give me commands.';
}

export function configIsOperators(name: string): string {
  return `Nothing was run: \`-config\` can't replace ${configName({ kind: 'server', name })}, which configures this repository.`;
}

export function noConfigAt(repository: Repository, commit: string): string {
  return `Nothing was run: ${commitLink(repository, commit)}, which \`-config\` names, has no \`${CONFIG_PATH}\`.`;
}

export function triedConfigNote(repository: Repository, commit: string): string {
  return `The configuration is \`${CONFIG_PATH}\` of ${commitLink(repository, commit)}, as \`-config\` asked.`;
}

export function branchConfigText(
  repository: Repository,
  { commit, isPull, newSuites }: { commit: string; isPull: boolean; newSuites: string[] },
  withConfig: Command,
  name: string,
): string {
  const link = commitLink(repository, commit);
  const place = isPull ? `on the pull request's branch (${link})` : `in ${link}`;
  const names = listed(newSuites.map(inlineCode), 'and');
  const subject =
    ['There are other suites', `The suite ${names} is only`][newSuites.length] ?? `The suites ${names} are only`;
  return [
    `${subject} ${place}, and I go by ${configName({ kind: 'default-branch' })}. That file decides what runs, so read the new one first. Then someone with write access can post:`,
    commandBlock(withConfig, name),
  ].join('\n\n');
}
