import { LIMITS } from '@perfbot/command';
import { codeBlock } from '@perfbot/report';
import type { Fleet } from '../jobs/fleet.js';
import type { ServerSettings } from '../settings.js';
import { counted, table } from './formatting.js';
import { targetTable } from './targets.js';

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
  ['`cancel`, `status`', "Stop this thread's jobs; show the queue."],
];

/** `suites` is Markdown. */
export function helpText(settings: ServerSettings, fleet: Fleet, suites: string): string {
  const limits = [
    `${counted(LIMITS.targets, 'target')}, ${counted(LIMITS.suites, 'suite')}, ${counted(LIMITS.commits, 'commit')}`,
    `${counted(settings.maxBenchmarks, 'benchmark')} and a snippet of ${counted(LIMITS.snippetSize, 'character')}`,
  ].join(', ');
  return [
    'I compare the speed of a pull request with its base. Start a line with my name, and put benchmarks under it:',
    codeBlock(`@${settings.name}\n\n\`\`\`js\nbench('sort', () => [3, 1, 2].sort());\n\`\`\``),
    table(['After my name', 'Meaning'], ARGUMENTS),
    targetTable(fleet),
    suites,
    `A run may have ${limits}. Each person may have ${counted(settings.jobsPerUser, 'job')} queued or running, and ` +
      `start ${counted(settings.runsPerUserPerDay, 'run')} in 24 hours.`,
  ].join('\n\n');
}
