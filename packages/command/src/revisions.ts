import { codeSpan, Refusal } from './refusal.js';
import { missingValue, wrongValue } from './values.js';
import type { WordReader } from './word-reader.js';
import { DASH } from './words.js';

const LINK = /^<?https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/([^?#>]+)/i;
const REVISION = /^[\p{L}\p{N}_][\p{L}\p{N}_./+@#-]{0,199}(?:[~^]\d{0,6}){0,8}$/u;
const SEPARATORS = /[,;，]/g;
const VERSUS = /^(?:vs\.?|versus)$/i;
const PREVIOUS = /^previous$/i;
const DASHES = new RegExp(DASH, 'g');

export function readPullRequest(reader: WordReader, repository: string | undefined): number {
  const what = "a pull request's number";
  const value = reader.value();
  if (!value) throw missingValue('-pr', what, '123');
  const link = LINK.exec(value) ?? /^([\w.-]+\/[\w.-]+)(#\d+)$/.exec(value);
  refuseOtherRepository(link?.[1], repository);
  const digits = link ? /^(?:pull\/|#)(\d{1,9})(?:\/|$)/.exec(link[2] ?? '') : /^#?(\d{1,9})$/.exec(value);
  const number = Number(digits?.[1] ?? 0);
  if (number === 0) throw wrongValue('-pr', value, what, '123');
  return number;
}

/** Only a hash pins code: a branch could move between the comment and the run. */
export function readHash(option: '-at' | '-config', reader: WordReader, repository: string | undefined): string {
  const what = "a commit's hash of 7 characters or more";
  const value = reader.value();
  if (!value) throw missingValue(option, what, '9f2c1ab');
  const hash = withoutLink(value, repository);
  if (!/^[0-9a-f]{7,64}$/i.test(hash)) throw wrongValue(option, value, what, '9f2c1ab');
  return hash.toLowerCase();
}

/** The values of `-commit` or `-commits`. Only the second goes on past a space. */
export function readCommits(
  option: '-commit' | '-commits',
  reader: WordReader,
  repository: string | undefined,
): string[] {
  const values = option === '-commits' ? reader.list(SEPARATORS) : reader.commaList(SEPARATORS);
  while (VERSUS.test(reader.peek())) values.push(reader.value() ?? '', ...reader.commaList(SEPARATORS));
  if (values.length === 0) {
    throw missingValue(option, 'a commit', option === '-commit' ? 'abc1234 vs previous' : 'abc1234,main');
  }
  const isVersus = (index: number): boolean => VERSUS.test(values[index] ?? '');
  if (values.some((_, index) => isVersus(index) && (index === 0 || index === values.length - 1))) {
    throw missingValue(option, 'a commit on each side of `vs`', 'abc1234 vs main');
  }

  const names = values.filter((_, index) => !isVersus(index));
  const commits = names.map((name) => readRevision(option, name, repository));
  if (!commits.some((commit) => PREVIOUS.test(commit))) return commits;
  const [first = '', second = ''] = commits;
  if (commits.length !== 2 || PREVIOUS.test(first) || isRange(first) || !PREVIOUS.test(second)) {
    throw missingValue(option, 'one commit before `previous`', 'abc1234 vs previous');
  }
  return [readRevision(option, `${first}~1`, repository), first];
}

export function isRange(commit: string): boolean {
  return commit.includes('...');
}

export function comparesSeveral(commits: readonly string[]): boolean {
  return commits.length > 1 || commits.some(isRange);
}

/** Whether the spelling alone shows that each revision is an ancestor of the one before, as in `X,X~1`. */
export function isNewestFirst(commits: readonly string[]): boolean {
  return commits.length > 1 && commits.slice(1).every((commit, index) => isAncestor(commit, commits[index] ?? ''));
}

function isAncestor(older: string, newer: string): boolean {
  const [one, other] = [firstParentSteps(older), firstParentSteps(newer)];
  return one.start === other.start && one.steps > other.steps;
}

/** `main^2~3^` is four steps back from `main^2`. */
function firstParentSteps(revision: string): { start: string; steps: number } {
  const suffixes = /(?:~\d*|\^[01]?)*$/.exec(revision)?.[0] ?? '';
  const counts = [...suffixes.matchAll(/[~^](\d*)/g)].map(([, count]) => Number(count || 1));
  return {
    start: revision.slice(0, revision.length - suffixes.length),
    steps: counts.reduce((sum, count) => sum + count, 0),
  };
}

function readRevision(option: string, value: string, repository: string | undefined): string {
  const plain = withoutLink(value, repository).replace(DASHES, '-').replaceAll('…', '...');
  const ends = plain.replace(/(?<!\.)\.$/, '').split(/\.{2,3}/);
  if (ends.length > 2 || !ends.every((end) => REVISION.test(end) && !/[./]$/.test(end) && !VERSUS.test(end))) {
    throw wrongValue(option, value, 'hashes, branches or tags, or one range', 'abc1234...main');
  }
  return ends.join('...');
}

/** The revision in a link to a commit or a comparison. Anything else is returned as it is. */
function withoutLink(value: string, repository: string | undefined): string {
  const link = LINK.exec(value);
  refuseOtherRepository(link?.[1], repository);
  return /^(?:commit|compare|pull\/\d+\/(?:commits|changes))\/(.+?)\/?$/.exec(link?.[2] ?? '')?.[1] ?? value;
}

function refuseOtherRepository(named: string | undefined, repository: string | undefined): void {
  if (!named || !repository || named.toLowerCase() === repository.toLowerCase()) return;
  throw new Refusal(
    `${codeSpan(named)} is another repository. Comment there, or name something in ${codeSpan(repository)}.`,
  );
}
