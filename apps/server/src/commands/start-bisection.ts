import { DEFAULT_HISTORY_THRESHOLD } from '@perfbot/config';
import type { Context } from '../context.js';
import { startSearch } from '../history/search/advance-search.js';
import type { Leg } from '../runs/legs.js';
import type { Thread } from '../store/index.js';
import { bisectionBegun } from '../words/bisection.js';
import type { Answer, Ask } from './ask.js';
import type { PreparedRun } from './prepare-run.js';

/** One search for each suite, or the snippet, and target. `prepared` has every commit of the range as a side. */
export function startBisection(context: Context, ask: Ask, prepared: PreparedRun, legs: Leg[], thread: Thread): Answer {
  const { plan, pull, threshold = DEFAULT_HISTORY_THRESHOLD } = prepared;
  const { repository } = ask.reader;
  const commits = plan.request.sides.map(({ commit }) => commit);
  const shared = { ...plan, request: { ...plan.request, sides: [] } };
  const run = { branch: null, threadId: thread.id, pull, writtenAt: ask.posting.writtenAt, plan: shared };
  const now = Date.now();
  context.store.repositories.save(repository);
  for (const { planned: suite, targets } of legs) {
    for (const target of targets) {
      const search = {
        commits,
        run,
        suite,
        target,
        threshold: plan.request.precise ? threshold / 2 : threshold,
        nominations: null,
      };
      startSearch(
        context,
        { repositoryId: repository.id, trackId: null, requester: ask.posting.author.login, plan: search },
        now,
      );
    }
  }
  const reply = [bisectionBegun(repository, commits, context.settings.name), ...plan.statusNotes].join('\n\n');
  return { outcome: 'run', reaction: 'eyes', reply };
}
