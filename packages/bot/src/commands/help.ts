import { type Command, LIMITS } from '@perfbot/command';
import { codeBlock } from '@perfbot/report';
import type { Host } from '../host.js';
import { counted, table } from '../messages/formatting.js';
import { suiteList } from '../messages/suite-list.js';
import { chooseConfig } from './choose-config.js';
import type { CommandSource } from './command-source.js';
import { Refusal } from './refusal.js';

const ARGUMENTS = [
  ['`-TARGET`', 'Run on that kind of machine. Several targets run side by side.'],
  [
    '`-suite a,b`, `-param K=V`',
    'These suites; values for their parameters. With no snippet and no name, the default suites run.',
  ],
  ['`-config SHA`', "Try that commit's configuration."],
  ['`-pr N`, `-at SHA`', 'That pull request; the pull request at that commit.'],
  ['`-commits a,b`, `-commits a...b`', 'These commits, each against the first. Put the oldest first.'],
  ['`--filter GLOB`, `--envvars K:V`', 'Only these benchmarks; variables for both sides.'],
  ['`-precise`, `-self`', 'Resolve smaller changes; compare the base with itself.'],
  ['`bisect -commits a...b`', 'Find the commits of that range that changed the benchmarks.'],
  ['`rerun`', "Repeat this thread's last run on the current head. Arguments replace the old ones."],
];

/** What differs between the server and the Action. The text is Markdown. */
interface HelpParts {
  moreArguments: [string, string][];
  maxBenchmarks: number;
  moreLimits: string;
}

export async function helpText(
  host: Host,
  source: CommandSource,
  { config }: Command,
  { moreArguments, maxBenchmarks, moreLimits }: HelpParts,
): Promise<string> {
  const suites = await chooseConfig(host, source, config).then(suiteList, (error: unknown) => {
    if (error instanceof Refusal) return error.message;
    throw error;
  });
  const limits = [
    `${counted(LIMITS.targets, 'target')}, ${counted(LIMITS.suites, 'suite')}, ${counted(LIMITS.commits, 'commit')}`,
    `${counted(maxBenchmarks, 'benchmark')} and a snippet of ${counted(LIMITS.snippetSize, 'character')}`,
  ].join(', ');
  return [
    'I compare the speed of a pull request with its base. Start a line with my name, and put benchmarks under it:',
    codeBlock(`@${host.name}\n\n\`\`\`js\nbench('sort', () => [3, 1, 2].sort());\n\`\`\``),
    table(['After my name', 'Meaning'], [...ARGUMENTS, ...moreArguments]),
    host.targetTable(),
    suites,
    `A run may have ${limits}. ${moreLimits}`,
  ].join('\n\n');
}
