// `npm run bench [-- --short] [--only PART] [--resume] [--no-accounts]`: puts perfbot and its peers through the same work, on an idle
// machine and beside busy neighbours. It needs what `npm run verify` installs. docs/accuracy.md explains the tables.
// With `--no-accounts` it measures perfbot alone, by the wall clock and unpinned, as on Windows and macOS.
import { parseArgs } from 'node:util';
import { withMachine } from '../machine.mjs';
import { withNeighbours } from '../neighbours.mjs';
import { measureBot } from './bot.mjs';
import { openJournal } from './journal.mjs';
import { measureMany } from './many.mjs';
import { measureInContainers, measureInProcesses } from './perfbot.mjs';
import { comparisonsOf, GROUPS } from './plan.mjs';
import { agreement, score } from './score.mjs';
import { createSubject } from './subject.mjs';
import { measureTraps } from './traps/traps.mjs';

const LONG_PARTS = ['traps', 'many'];
const PARTS = [...Object.keys(GROUPS), 'bot', ...LONG_PARTS];
const { values: options } = parseArgs({
  options: {
    short: { type: 'boolean' },
    resume: { type: 'boolean' },
    only: { type: 'string', multiple: true },
    'no-accounts': { type: 'boolean' },
  },
});
const parts = options.only ?? PARTS.filter((part) => !(options.short && LONG_PARTS.includes(part)));
const unknown = parts.find((part) => !PARTS.includes(part));
if (unknown) throw new Error(`There is no part ${unknown}. The parts are ${PARTS.join(', ')}.`);
const hasAccounts = !options['no-accounts'];
if (!hasAccounts) process.env.PERFBOT_ACCOUNTS = 'off';
const once = openJournal(options.resume, hasAccounts ? 'bench' : 'bench-no-accounts');

function compare(machine, group, subject, head, method, names) {
  const peer = group.peers[method];
  if (peer) return peer({ machine, checkouts: [subject.base, head].map(subject.checkOut), names });
  const args = ['--base', subject.base, '--head', head, ...group.argumentsFor(names)];
  if (method === 'perfbot -precise') args.push('--precise');
  const measure = group.inProcesses ? measureInProcesses : measureInContainers;
  return measure(machine, subject.dir, args, group.env).rows.map(
    ({ name, verdict, base, ratio, interval, seconds, pairs }) => ({
      name,
      verdict,
      base,
      ratio,
      interval,
      seconds,
      pairs,
    }),
  );
}

async function showGroup(machine, part, load) {
  const [group, rows] = [GROUPS[part], {}];
  const subject = createSubject(group);
  // The methods take turns, so that they meet the same machine.
  for (const { id, change, methods, names } of comparisonsOf(part, load, options.short)) {
    const head = subject.headFor(change);
    for (const method of methods.filter((one) => hasAccounts || !group.peers[one])) {
      const found = await once(`${id}: ${method} on ${change}%`, () =>
        compare(machine, group, subject, head, method, names),
      );
      rows[method] = [...(rows[method] ?? []), ...found.map((row) => ({ ...row, change }))];
    }
  }
  const table = {};
  for (const [method, own] of Object.entries(rows)) {
    for (const [figure, value] of Object.entries(score(own))) table[figure] = { ...table[figure], [method]: value };
  }
  if (Object.keys(table).length > 0) show(`${part}, ${load}`, table);
  for (const peer of load === 'idle' ? Object.keys(group.peers) : []) {
    const distances = agreement(rows.perfbot ?? [], rows[peer] ?? []);
    if (Object.keys(distances).length > 0) show(`${part}, perfbot's times against those of ${peer}`, distances);
  }
}

async function showBot(machine) {
  const { reaction, firstSlice, result, builds } = await once('bot', () => measureBot(machine));
  show('The bot, with both builds cached', {
    'from the comment to its reaction': `${reaction.toFixed(2)} s`,
    'from the comment to the first slice': `${firstSlice.toFixed(2)} s`,
    'from the last slice to the result comment': `${result.toFixed(2)} s`,
    builds,
  });
}

async function showMany(machine) {
  const measure = (count, isPlanted) => once(`${count} benchmarks`, () => measureMany(machine, count, isPlanted));
  const [five, fifty, all] = [await measure(5), await measure(50), await measure(200, true)];
  show('Many benchmarks in one report', {
    'five, and fifty': `${five.seconds.toFixed(0)} s and ${fifty.seconds.toFixed(0)} s`,
    'alarms among 200 unchanged': all.alarms,
    '10% planted among them': all.planted,
  });
}

function show(title, table) {
  console.log(`\n${title}`);
  console.table(table);
}

await withMachine(async (machine) => {
  const groups = parts.filter((part) => part in GROUPS);
  if (parts.includes('bot')) await showBot(machine);
  for (const part of groups) await showGroup(machine, part, 'idle');
  if (parts.includes('traps')) show('Traps', await once('traps', () => measureTraps(machine)));
  if (parts.includes('many')) await showMany(machine);
  await withNeighbours(machine.allCores, async () => {
    for (const part of groups) await showGroup(machine, part, 'busy');
  });
});
