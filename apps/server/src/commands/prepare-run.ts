import { applyRerun, type Command } from '@perfbot/command';
import type { Repository } from '@perfbot/github';
import type { RunPlan } from '@perfbot/store';
import type { Context } from '../context.js';
import { noProfile, unreadCommandsNote } from '../words/notes.js';
import { noSnippet, nothingToRerun, notOffered } from '../words/refusals.js';
import type { Ask } from './ask.js';
import { chooseSides } from './choose-sides.js';
import { Refusal } from './refusal.js';
import { defaultTargets, readRepositoryConfig } from './repository-config.js';

/** A run with its commits pinned. All that remains is to store it. */
export interface PreparedRun {
  plan: RunPlan;
  pull: number | null;
  /** Never empty: any worker is the target with no tags. */
  targets: string[][];
  /** Where a tracking issue would go. */
  trackingRepository: Repository | null;
}

export async function prepareRun(context: Context, ask: Ask, typed: Command): Promise<PreparedRun> {
  const { settings } = context;
  const command = typed.action === 'rerun' ? applyRerun(lastCommand(context, ask), typed) : typed;
  if (command.suites.length > 0) throw new Refusal(notOffered('suite'));
  if (!command.snippet && command.filters.length === 0) throw new Refusal(noSnippet(settings.name));

  const pull = command.pr ?? ask.impliedPull;
  const [choice, { text, config }, trackingRepository] = await Promise.all([
    chooseSides(context, ask, command, typed),
    readRepositoryConfig(ask.reader),
    pull === null ? null : findTrackingRepository(context, ask.reader.repository),
  ]);
  const targets = command.targets.length > 0 ? command.targets : defaultTargets(context, config);
  const notes = command.profile ? [noProfile()] : [];
  const { snippet, filters, env, precise, harnessArguments } = command;
  return {
    pull,
    targets,
    trackingRepository,
    plan: {
      command,
      commandUrl: ask.posting.url,
      request: { sides: choice.sides, snippet, suite: null, filters, env, precise, harnessArguments, config: text },
      layout: config.layout ?? settings.layout,
      pullHead: choice.pullHead,
      statusNotes: [...(ask.unreadCommands > 0 ? [unreadCommandsNote(ask.unreadCommands)] : []), ...notes],
      resultNotes: notes,
    },
  };
}

function lastCommand({ store, settings }: Context, { posting }: Ask): Command {
  const thread = store.threads.ensure(posting.repository, posting.thread.number);
  const run = store.runs.lastOfThread(thread.id, posting.writtenAt);
  if (!run) throw new Refusal(nothingToRerun(settings.name));
  return run.plan.command;
}

async function findTrackingRepository(context: Context, measured: Repository): Promise<Repository | null> {
  const wanted = context.settings.trackingRepository;
  if (!wanted) return null;
  const repository = await context.github.findRepository(wanted.owner, wanted.name);
  if (!repository) context.log.warn(wanted, 'The App is not installed on the tracking repository');
  // A private repository's code and results stay out of public view.
  return measured.isPrivate && !repository?.isPrivate ? null : repository;
}
