import { ALTERNATING_ROUNDS, launchPeer } from '../launch-peer.mjs';
import { commandFor, groupOf, hyperfineWith } from '../shell-scripts.mjs';
import { summaryOf } from '../welch.mjs';

const SCRIPTS = {
  startup: (units) => '/bin/true\n'.repeat(units),
  checksum: (units) => `exec md5sum ${'data.txt '.repeat(units)}>/dev/null\n`,
};

export const commands = {
  ...groupOf(SCRIPTS, { 'data.txt': 'the quick brown fox\n'.repeat(10_000) }),

  peers: {
    hyperfine: hyperfineWith('--warmup=3'),
    alternating: launchPeer({
      rounds: ALTERNATING_ROUNDS,
      commandFor,
      summarise: (launches) => summaryOf(launches.map(({ seconds }) => seconds)),
    }),
  },
};
