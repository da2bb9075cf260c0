import { counted, shortId } from '@perfbot/bot';
import { type Forge, fullName } from '@perfbot/forge';

export function notServed(repository: { owner: string; name: string }, forges: Forge[]): string {
  return `The server doesn't serve ${fullName(repository)}. ${forges.map(({ kind }) => kind.howToServe).join(' ')}`;
}

export function notOnBranch(commit: string, branch: string, depth: number): string {
  return (
    `${shortId(commit)} is not among the first parents of ${branch}, or lies more than ${counted(depth, 'commit')} ` +
    'before its history. Name another commit, or the branch with --branch.'
  );
}

export function noSuitesToBackfill(): string {
  return 'No suite runs on a push or a schedule. Name one with --suite.';
}

export function backfillTooLarge(jobs: number, waiting: number, limit: number): string {
  const before = waiting > 0 ? ` beside the ${waiting} that wait` : '';
  return `That takes ${counted(jobs, 'job')}${before}, and the limit is ${limit}. Narrow the range, or thin it with --every.`;
}
