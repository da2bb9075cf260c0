import { sum } from '@perfbot/stats';
import { inProject } from '../repository.mjs';
import { inContainer } from './container.mjs';
import { welch } from './welch.mjs';

/** As many launches of each side as Node core's compare.js makes. */
export const ALTERNATING_ROUNDS = 30;

/** A peer that launches `commandFor(checkout, name)` for the base and then the head. `summarise` reads one side's launches. */
export function launchPeer({ rounds = 1, files = [], commandFor, summarise }) {
  return ({ machine, checkouts, names }) =>
    names.map((name) => {
      const commands = JSON.stringify(checkouts.map((checkout) => commandFor(checkout, name)));
      const driver = ['node', inProject('test/benchmarks/accuracy/launches.mjs'), String(rounds), commands];
      const sides = JSON.parse(inContainer(machine, { folders: [inProject(''), ...checkouts, ...files] }, driver));
      return { name, ...welch(...sides.map(summarise)), seconds: sum(sides.flat().map(({ seconds }) => seconds)) };
    });
}
