import type { Command } from '@perfbot/command';
import type { Host } from '../host.js';
import { triedConfigNote } from '../messages/config.js';
import { unreadCommandsNote } from '../messages/refusals.js';
import { rerunNote } from '../messages/rerun.js';
import { optionNeedsHarness } from '../messages/suites.js';
import type { Asked, RunPlan } from '../run-plan.js';
import { type BranchConfig, findBranchConfig } from './branch-config.js';
import { chooseConfig } from './choose-config.js';
import { chooseSides } from './choose-sides.js';
import { chooseWorkloads, mayTakeOptions } from './choose-workloads.js';
import type { CommandSource } from './command-source.js';
import { withDiscovery } from './discover.js';
import { Refusal } from './refusal.js';
import type { Workload } from './workloads.js';

/** A run with its commits pinned. */
export interface PlannedRun {
  plan: Omit<RunPlan, 'suites'> & { asked: Asked };
  pull: number | null;
  workloads: Workload[];
  /** The repository's least change for a bisection to look for. */
  threshold: number | undefined;
}

/** `typed` is what the comment said, which for a rerun is less than was `asked`. */
export async function planRun(host: Host, source: CommandSource, asked: Asked, typed: Command): Promise<PlannedRun> {
  const { reader } = source;
  const { command } = asked;
  const pull = command.pr ?? source.impliedPull;
  const [{ sides, pullHead, notes: orderNotes = [] }, written] = await Promise.all([
    chooseSides(host, source, command, typed),
    chooseConfig(host, source, command.config),
  ]);
  const findOnBranch = (): Promise<BranchConfig | null> =>
    findBranchConfig(host, source, { command, typed, sides }, written);
  async function refuse(error: unknown): Promise<never> {
    const onBranch = error instanceof Refusal && (await findOnBranch());
    if (!onBranch) throw error;
    throw new Refusal(
      onBranch.hasSuites ? `Nothing was run. ${onBranch.text}` : `${error.message}\n\n${onBranch.text}`,
    );
  }
  const { config, notes: discoveryNotes } = await withDiscovery(host, reader, command, written, sides).catch(refuse);
  const configCommit = config.place.kind === 'commit' ? config.place.commit : null;
  const notes = [...orderNotes, ...(configCommit === null ? [] : [triedConfigNote(reader.repository, configCommit)])];
  const profile = command.profile ? { events: command.perfEvents } : undefined;
  const { snippet, filters, env, params, precise } = command;
  const workloads = await chooseWorkloads(host, reader, command, config).catch(refuse);
  const passedOver = config === written ? null : await findOnBranch();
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
    plan: {
      asked: { ...asked, command: { ...command, harnessArguments } },
      request: { sides, snippet, filters, env, precise, profile, harnessArguments, config: config.text },
      configPlace: config.place,
      isCustom: pullHead === null || configCommit !== null || changesSuite,
      layout: config.config.layout ?? host.layout,
      pullHead,
      statusNotes: [
        ...rerunNote(asked),
        ...(source.unreadCommands > 0 ? [unreadCommandsNote(source.unreadCommands)] : []),
        ...discoveryNotes,
        ...(passedOver ? [passedOver.text] : []),
        ...notes,
      ],
      resultNotes: notes,
    },
  };
}
