// What the groups of commands have in common: each kind of work is a shell script, and hyperfine is a peer.
import { findProgram } from '../../../infra/dev/shell.mjs';
import { launchPeer } from './launch-peer.mjs';
import { summaryOf } from './welch.mjs';

export const commandFor = (checkout, name) => ['env', '-C', checkout, 'sh', `${name}.sh`];

/** A group without its peers. `scripts` has a function for each name, from the units of work to the script. */
export function groupOf(scripts, files) {
  const names = Object.keys(scripts);
  return {
    names,
    filesFor: (units) => ({
      ...Object.fromEntries(names.map((name) => [`${name}.sh`, scripts[name](units)])),
      ...files,
      '.github/perfbot.yml': JSON.stringify({
        suites: { all: { benchmarks: names.map((name) => ({ name, run: `sh ${name}.sh`, metrics: { time: {} } })) } },
      }),
    }),
    argumentsFor: (chosen) => ['--suite', 'all', ...chosen.flatMap((name) => ['--filter', name])],
  };
}

export function hyperfineWith(...options) {
  const hyperfine = findProgram('hyperfine');
  return launchPeer({
    files: [hyperfine],
    commandFor: (checkout, name) => [
      ...['sh', '-c', '"$@" >/dev/null 2>&1 && cat /tmp/times.json', 'sh'],
      ...[hyperfine, '--shell=none', ...options, '--export-json=/tmp/times.json'],
      commandFor(checkout, name).join(' '),
    ],
    summarise: ([one]) => summaryOf(JSON.parse(one.printed).results[0].times),
  });
}
