// A pull request can't change how it is measured, so what its own configuration adds is unknown until `-config` names it.
import type { Command } from '@perfbot/command';
import { type Config, ConfigError, chooseSuites, suiteNames } from '@perfbot/config';
import { CONFIG_PATH, type Side } from '@perfbot/contracts';
import { isSameName } from '@perfbot/forge';
import type { Host } from '../host.js';
import { branchConfigText } from '../messages/config.js';
import type { RepositoryConfig } from '../repository-config.js';
import { wantsSuites } from './choose-workloads.js';
import type { CommandSource } from './command-source.js';

export interface BranchConfig {
  /** It has the suites that the standing one lacks, so to say that there are none would be untrue. */
  hasSuites: boolean;
  /** Markdown that says so, with the command that runs it. */
  text: string;
}

/** Null unless the head's configuration has what the command asks for, and `-config` could take it. */
export async function findBranchConfig(
  host: Host,
  { reader, impliedPull }: CommandSource,
  { command, typed, sides }: { command: Command; typed: Command; sides: Side[] },
  standing: RepositoryConfig,
): Promise<BranchConfig | null> {
  if (standing.place.kind !== 'default-branch' || !wantsSuites(command)) return null;
  const pull = command.commits.length === 0 ? (command.pr ?? impliedPull) : null;
  // With `-self`, both sides are the base.
  const commit = command.self && pull !== null ? (await reader.pull(pull))?.head.commit : sides.at(-1)?.commit;
  const file = commit && (await reader.file(CONFIG_PATH, commit));
  if (!commit || !file || file === 'unreadable' || file.text === standing.text) return null;
  const config = await host.readConfig({ text: file.text, fileName: CONFIG_PATH });
  if (typeof config === 'string') return null;
  const newSuites = command.suites.filter((name) => hasSuite(config, name) && !hasSuite(standing.config, name));
  if (newSuites.length === 0 && !canRun(config, command)) return null;
  const branch = { commit, isPull: pull !== null, newSuites };
  const hasSuites = newSuites.length > 0 || suiteNames(standing.config).length === 0;
  return { hasSuites, text: branchConfigText(reader.repository, branch, { ...typed, config: commit }, host.name) };
}

function hasSuite(config: Config, name: string): boolean {
  return suiteNames(config).some((known) => isSameName(known, name));
}

function canRun(config: Config, { suites, params }: Command): boolean {
  try {
    chooseSuites(config, suites, params);
    return true;
  } catch (error) {
    if (error instanceof ConfigError) return false;
    throw error;
  }
}
