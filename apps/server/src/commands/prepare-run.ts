import { askAgain, nothingToRerun, type PlannedRun, planRun, Refusal, type Repeated } from '@perfbot/bot';
import { type Command, emptyCommand } from '@perfbot/command';
import type { Repository } from '@perfbot/forge';
import type { Context } from '../context.js';
import { hostOf } from '../host.js';
import { notRunOfThread } from '../messages/queue.js';
import type { CommandSource } from './command-source.js';

/** All that remains is to store it. */
export interface PreparedRun extends PlannedRun {
  /** Where a tracking issue would go. */
  trackingRepository: Repository | null;
}

export async function prepareRun(context: Context, source: CommandSource, typed: Command): Promise<PreparedRun> {
  const { url } = source.posting;
  const asked =
    typed.action === 'rerun' ? askAgain(repeatedBy(context, source, typed), typed, url) : { command: typed, url };
  const { command } = asked;
  const [planned, trackingRepository] = await Promise.all([
    planRun(hostOf(context), source, asked, typed),
    (command.pr ?? source.impliedPull) === null ? null : findTrackingRepository(context, source.reader.repository),
  ]);
  return { ...planned, trackingRepository };
}

function repeatedBy({ store, settings }: Context, { posting }: CommandSource, { runs: [id] = [] }: Command): Repeated {
  const thread = store.threads.ensure(posting.repository, posting.thread.number);
  const run = id ? store.runs.findOfThread(thread.id, id) : store.runs.lastOfThread(thread.id, posting.writtenAt);
  if (!run) throw new Refusal(id ? notRunOfThread(id, settings.name) : nothingToRerun(settings.name));
  const suites = [...new Set(store.jobs.ofRun(run.id).flatMap(({ suite }) => suite ?? []))];
  return run.plan.asked ?? { command: { ...emptyCommand(), suites }, url: null };
}

async function findTrackingRepository(context: Context, measured: Repository): Promise<Repository | null> {
  const forge = context.forges.of(measured);
  const wanted = forge.settings.trackingRepository;
  if (!wanted) return null;
  const repository = await forge.findRepository(wanted.owner, wanted.name);
  if (!repository) context.log.warn(wanted, "The tracking repository is out of the bot's reach");
  // A private repository's code and results stay out of public view.
  return measured.isPrivate && !repository?.isPrivate ? null : repository;
}
