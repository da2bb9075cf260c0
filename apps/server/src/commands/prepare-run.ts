import { applyRerun, type Command, emptyCommand } from '@perfbot/command';
import type { Repository } from '@perfbot/forge';
import type { Context } from '../context.js';
import { triedConfigNote } from '../messages/config.js';
import { nothingToRerun } from '../messages/refusals.js';
import { unreadCommandsNote } from '../messages/status.js';
import { optionNeedsHarness } from '../messages/suites.js';
import type { Workload } from '../runs/workloads.js';
import type { Asked, RunPlan } from '../store/index.js';
import { chooseConfig } from './choose-config.js';
import { chooseSides } from './choose-sides.js';
import { chooseWorkloads, mayTakeOptions } from './choose-workloads.js';
import type { CommandSource } from './command-source.js';
import { withDiscovery } from './discover.js';
import { Refusal } from './refusal.js';

/** A run with its commits pinned. All that remains is to store it. */
export interface PreparedRun {
  plan: Omit<RunPlan, 'suites'> & { asked: Asked };
  pull: number | null;
  workloads: Workload[];
  /** The repository's least change for a bisection to look for. */
  threshold: number | undefined;
  /** Where a tracking issue would go. */
  trackingRepository: Repository | null;
}

export async function prepareRun(context: Context, source: CommandSource, typed: Command): Promise<PreparedRun> {
  const { reader } = source;
  const command = typed.action === 'rerun' ? applyRerun(lastCommand(context, source), typed) : typed;
  const pull = command.pr ?? source.impliedPull;
  const [{ sides, pullHead, notes: orderNotes = [] }, written, trackingRepository] = await Promise.all([
    chooseSides(context, source, command, typed),
    chooseConfig(context, source, command.config),
    pull === null ? null : findTrackingRepository(context, reader.repository),
  ]);
  const { config, notes: discoveryNotes } = await withDiscovery(context, reader, command, written, sides);
  const configCommit = config.place.kind === 'commit' ? config.place.commit : null;
  const notes = [...orderNotes, ...(configCommit === null ? [] : [triedConfigNote(reader.repository, configCommit)])];
  const profile = command.profile ? { events: command.perfEvents } : undefined;
  const { snippet, filters, env, params, precise } = command;
  const workloads = await chooseWorkloads(context, reader, command, config);
  const takesOptions = mayTakeOptions(command, workloads, config);
  const [harnessOption] = typed.harnessArguments;
  if (harnessOption && !takesOptions) throw new Refusal(optionNeedsHarness(harnessOption));
  // A rerun of other suites leaves the old options behind.
  const harnessArguments = takesOptions ? command.harnessArguments : [];
  const changesSuite = [filters, harnessArguments, Object.keys(env), Object.keys(params)].flat().length > 0;
  return {
    pull,
    workloads,
    threshold: config.config.history?.threshold,
    trackingRepository,
    plan: {
      asked: { command: { ...command, harnessArguments }, url: source.posting.url },
      request: { sides, snippet, filters, env, precise, profile, harnessArguments, config: config.text },
      configPlace: config.place,
      isCustom: pullHead === null || configCommit !== null || changesSuite,
      layout: config.config.layout ?? context.settings.layout,
      pullHead,
      statusNotes: [
        ...(source.unreadCommands > 0 ? [unreadCommandsNote(source.unreadCommands)] : []),
        ...discoveryNotes,
        ...notes,
      ],
      resultNotes: notes,
    },
  };
}

function lastCommand({ store, settings }: Context, { posting }: CommandSource): Command {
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
