import type { Push } from '@perfbot/github';
import type { Context } from '../context.js';
import { chooseAnchor, collapseBacklog } from '../history/anchors.js';
import { startAutomaticRun } from './automatic-run.js';
import { branchSides, chooseBase } from './branch-sides.js';
import { suitesOfBranch, touchedSuites } from './filter-suites.js';

/** A push takes its place by git's order, so the order of deliveries doesn't matter. */
export async function followPush(
  context: Context,
  { repository, branch, before, after }: Push,
  receivedAt: number,
): Promise<void> {
  const config = await context.configs.recent(repository);
  const ofBranch = await suitesOfBranch(context, repository, config?.config.suites ?? [], 'push', branch);
  if (!config || ofBranch.length === 0) return;

  const reader = context.github.reader(repository);
  const base = await chooseBase(reader, before, after);
  const changedPaths = async (): Promise<string[] | null> => (base === null ? null : reader.changedPaths(base, after));
  const suites = await touchedSuites(context, repository, ofBranch, 'push', changedPaths);
  const branchId = await context.lines.update(reader, branch, base ?? after);
  await startAutomaticRun(context, reader, config, suites, {
    origin: 'push',
    branch,
    pull: null,
    writtenAt: receivedAt,
    head: after,
    sidesOf: (suite, target) =>
      branchSides(chooseAnchor(context.store, { branchId, suite, target }, after, base), after),
  });
  collapseBacklog(context, repository.id, branch);
}
