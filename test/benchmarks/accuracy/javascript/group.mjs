import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { inProject, temporaryFolder } from '../../repository.mjs';
import { ALTERNATING_ROUNDS, launchPeer } from '../launch-peer.mjs';
import { summaryOf } from '../welch.mjs';
import { WORK } from './work.mjs';

const here = (file) => inProject(`test/benchmarks/accuracy/javascript/${file}`);
const commandOf = (peer) => (checkout, name) => ['node', '--expose-gc', here('peer-launch.mjs'), peer, checkout, name];
const baseThenHead = (peer) =>
  launchPeer({ commandFor: commandOf(peer), summarise: ([one]) => JSON.parse(one.printed) });

export const javascript = {
  names: Object.keys(WORK),

  prepare(dir) {
    for (const name of ['semver', 'yaml']) {
      const source = dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
      cpSync(source, join(dir, 'node_modules', name), { recursive: true });
    }
  },

  filesFor: (units) => ({ 'work.mjs': readFileSync(here('work.mjs')), 'units.txt': String(units) }),

  argumentsFor(names) {
    const snippet = join(temporaryFolder(), 'snippet.js');
    const lines = names.map((name) => `bench('${name}', (call) => call(), { setup: WORK.${name} });`);
    writeFileSync(snippet, ["import { WORK } from './work.mjs';", ...lines].join('\n'));
    return ['--snippet', snippet];
  },

  peers: {
    tinybench: baseThenHead('tinybench'),
    mitata: baseThenHead('mitata'),
    alternating: launchPeer({
      rounds: ALTERNATING_ROUNDS,
      commandFor: commandOf('loop'),
      summarise: (launches) => summaryOf(launches.map(({ printed }) => JSON.parse(printed).mean)),
    }),
  },
};
