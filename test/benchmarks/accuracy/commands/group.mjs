import { findProgram } from '../../../../infra/dev/shell.mjs';
import { ALTERNATING_ROUNDS, launchPeer } from '../launch-peer.mjs';
import { summaryOf } from '../welch.mjs';

const SCRIPTS = {
  startup: (units) => '/bin/true\n'.repeat(units),
  checksum: (units) => `exec md5sum ${'data.txt '.repeat(units)}>/dev/null\n`,
};
const names = Object.keys(SCRIPTS);
const commandFor = (checkout, name) => ['env', '-C', checkout, 'sh', `${name}.sh`];
const hyperfine = findProgram('hyperfine');

export const commands = {
  names,

  filesFor: (units) => ({
    ...Object.fromEntries(names.map((name) => [`${name}.sh`, SCRIPTS[name](units)])),
    'data.txt': 'the quick brown fox\n'.repeat(10_000),
    '.github/perfbot.yml': JSON.stringify({
      suites: { all: { benchmarks: names.map((name) => ({ name, run: `sh ${name}.sh`, metrics: { time: {} } })) } },
    }),
  }),

  argumentsFor: (chosen) => ['--suite', 'all', ...chosen.flatMap((name) => ['--filter', name])],

  peers: {
    hyperfine: launchPeer({
      files: [hyperfine],
      commandFor: (checkout, name) => [
        ...['sh', '-c', '"$@" >/dev/null 2>&1 && cat /tmp/times.json', 'sh'],
        ...[hyperfine, '--shell=none', '--warmup=3', '--export-json=/tmp/times.json'],
        commandFor(checkout, name).join(' '),
      ],
      summarise: ([one]) => summaryOf(JSON.parse(one.printed).results[0].times),
    }),
    alternating: launchPeer({
      rounds: ALTERNATING_ROUNDS,
      commandFor,
      summarise: (launches) => summaryOf(launches.map(({ seconds }) => seconds)),
    }),
  },
};
