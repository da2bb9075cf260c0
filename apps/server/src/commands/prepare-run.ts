import { applyRerun, type Command, emptyCommand } from '@perfbot/command';
import type { Repository } from '@perfbot/forge';
import type { Context } from '../context.js';
import type { Leg } from '../runs/legs.js';
import type { Asked, RunPlan } from '../store/index.js';
import { triedConfigNote } from '../words/config.js';
import { unreadCommandsNote } from '../words/notes.js';
import { nothingToRerun } from '../words/refusals.js';
import { optionNeedsCSharp } from '../words/suites.js';
import type { Ask } from './ask.js';
import { chooseConfig } from './choose-config.js';
import { chooseLegs, mayRunCSharp } from './choose-legs.js';
import { chooseSides } from './choose-sides.js';
import { withDiscovery } from './discover.js';
import { Refusal } from './refusal.js';

/** A run with its commits pinned. All that remains is to store it. */
export interface PreparedRun {
  plan: Omit<RunPlan, 'suites'> & { asked: Asked };
  pull: number | null;
  legs: Leg[];
  /** The repository's least change for a bisection to look for. */
  threshold: number | undefined;
  /** Where a tracking issue would go. */
  trackingRepository: Repository | null;
}

export async function prepareRun(context: Context, ask: Ask, typed: Command): Promise<PreparedRun> {
  const { reader } = ask;
  const command = typed.action === 'rerun' ? applyRerun(lastCommand(context, ask), typed) : typed;
  const pull = command.pr ?? ask.impliedPull;
  const [{ sides, pullHead, notes: orderNotes = [] }, written, trackingRepository] = await Promise.all([
    chooseSides(context, ask, command, typed),
    chooseConfig(context, ask, command.config),
    pull === null ? null : findTrackingRepository(context, reader.repository),
  ]);
  const { config, notes: discoveryNotes } = await withDiscovery(context, reader, command, written, sides);
  const configCommit = config.place.kind === 'commit' ? config.place.commit : null;
  const notes = [...orderNotes, ...(configCommit === null ? [] : [triedConfigNote(reader.repository, configCommit)])];
  const profile = command.profile ? { events: command.perfEvents } : undefined;
  const { snippet, filters, env, params, precise } = command;
  const legs = await chooseLegs(context, reader, command, config);
  const isForCSharp = mayRunCSharp(command, legs, config);
  const [harnessOption] = typed.harnessArguments;
  if (harnessOption && !isForCSharp) throw new Refusal(optionNeedsCSharp(harnessOption));
  // A rerun of other suites leaves the old options behind.
  const harnessArguments = isForCSharp ? command.harnessArguments : [];
  const changesSuite = [filters, harnessArguments, Object.keys(env), Object.keys(params)].flat().length > 0;
  return {
    pull,
    legs,
    threshold: config.config.history?.threshold,
    trackingRepository,
    plan: {
      asked: { command: { ...command, harnessArguments }, url: ask.posting.url },
      request: { sides, snippet, filters, env, precise, profile, harnessArguments, config: config.text },
      configPlace: config.place,
      isCustom: pullHead === null || configCommit !== null || changesSuite,
      layout: config.config.layout ?? context.settings.layout,
      pullHead,
      statusNotes: [
        ...(ask.unreadCommands > 0 ? [unreadCommandsNote(ask.unreadCommands)] : []),
        ...discoveryNotes,
        ...notes,
      ],
      resultNotes: notes,
    },
  };
}

function lastCommand({ store, settings }: Context, { posting }: Ask): Command {
  const thread = store.threads.ensure(posting.repository, posting.thread.number);
  const run = store.runs.lastOfThread(thread.id, posting.writtenAt);
  if (!run) throw new Refusal(nothingToRerun(settings.name));
  if (run.plan.asked) return run.plan.asked.command;
  return { ...emptyCommand(), suites: [...new Set(store.jobs.ofRun(run.id).flatMap(({ suite }) => suite ?? []))] };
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
