import { type Command, formatCommand, formatTarget } from '@perfbot/command';
import type { Side } from '@perfbot/contracts';
import { type Commit, kindOf, type Repository } from '@perfbot/forge';
import { codeBlock, inlineCode } from '@perfbot/report';

/** Leaves room for the words around an echoed command. */
const MAX_ECHO_BYTES = 60_000;

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}

export function commitLink(repository: Repository, commit: string, text = `\`${shortId(commit)}\``): string {
  return `[${text}](${kindOf(repository).commitUrl(repository, commit)})`;
}

export function targetName(target: string[]): string {
  return target.length === 0 ? 'any worker' : inlineCode(formatTarget(target));
}

/** As a code span, which can't be taken for a command. */
export function example(name: string, words: string): string {
  return inlineCode(`@${name} ${words}`);
}

/** A command and its snippet as one block to copy. */
export function commandBlock(command: Command, name: string): string {
  const line = formatCommand(command, name);
  if (!command.snippet) return codeBlock(line);
  const { language, code } = command.snippet;
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const whole = codeBlock(`${line}\n\n${fence}${language}\n${code.trimEnd()}\n${fence}`);
  if (Buffer.byteLength(whole) <= MAX_ECHO_BYTES) return whole;
  return `${codeBlock(line)}\n\nThe snippet that goes with it is too long to repeat here.`;
}

export function table(heads: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [line(heads), line(heads.map(() => '---')), ...rows.map(line)].join('\n');
}

export function describeSides(repository: Repository, sides: Side[]): string {
  const [first, ...later] = sides.map(({ commit, label }) => {
    const link = commitLink(repository, commit);
    return label === shortId(commit) ? link : `${inlineCode(label)} (${link})`;
  });
  return later.length === 0 ? `${first} alone` : `${later.join(', ')} against ${first}`;
}

/** The mention comes last and in mid-line, where no other bot takes it for a command of its own. */
export function signReply(
  text: string,
  login: string | null,
  links: { page?: string; log?: string | null; manual: string; expireOn?: string },
): string {
  const page = links.page ? [`[Details](${links.page})`] : [];
  const log = links.log ? [`[Log](${links.log})`, ...(links.expireOn ? [`kept until ${links.expireOn}`] : [])] : [];
  return `${text}\n\n${[...(login === null ? [] : [`cc @${login}`]), ...page, ...log, `[Manual](${links.manual})`].join(' · ')}`;
}

export function titleOf({ message }: Commit): string {
  return (/^[^\n\0]{0,200}/u.exec(message)?.[0] ?? '').trim();
}
