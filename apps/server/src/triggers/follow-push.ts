import { pathMatcher } from '@perfbot/config';
import type { Push } from '@perfbot/github';
import type { Context } from '../context.js';
import { startAutomaticRun, touchedSuites } from './automatic-run.js';
import { branchSides, chooseBase } from './branch-sides.js';

/** Every push is measured by its own commits, so the order of deliveries doesn't matter. */
export async function followPush(
  context: Context,
  { repository, branch, before, after }: Push,
  receivedAt: number,
): Promise<void> {
  const config = await context.configs.recent(repository);
  const ofBranch = (config?.config.suites ?? []).filter(
    ({ on: { push } }) =>
      push && (push.branches ? pathMatcher(push.branches)(branch) : branch === repository.defaultBranch),
  );
  if (!config || ofBranch.length === 0) return;

  const reader = context.github.reader(repository);
  const base = await chooseBase(reader, before, after);
  const changedPaths = async (): Promise<string[] | null> => {
    const comparison = base === null ? null : await reader.compare(base, after);
    return comparison && reader.changedPaths(comparison, after);
  };
  const suites = await touchedSuites(ofBranch, ({ on }) => on.push, changedPaths);
  const sides = branchSides(base, after);
  await startAutomaticRun(context, reader, config, suites, {
    origin: 'push',
    branch,
    pull: null,
    writtenAt: receivedAt,
    sides,
  });
}
