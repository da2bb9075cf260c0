// Commands for machines on demand, under faults. Each must end in exactly one result or explained failure for each target,
// with no machine left.
//   node test/faults/machine-soak.mjs [--commands 200] [--seed 1] [--faulty 0.2] [--only TEXT]
// Every fault whose name has the text comes once, and then random ones, before that share of the commands. It needs micromamba.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { DatabaseSync } from '@photostructure/sqlite';
import { seeded } from '../../packages/history/samples/simulate.mjs';
import { FAULTS } from './machine-faults.mjs';
import { MAX_MACHINES, startMachineFleet, TARGETS } from './machine-fleet.mjs';
import { inDatabase, isAtRest } from './remains.mjs';

const as = 'maintainer';
const PATIENCE_MS = 600_000;
const defaults = { commands: '200', seed: '1', faulty: '0.2', only: '' };
const { values: options } = parseArgs({
  options: Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]),
  ),
});
const random = seeded(Number(options.seed));
const pick = (list) => list[Math.floor(random() * list.length)];

const bodiesOf = ({ thread }) => thread.comments().map(({ body }) => body);
const endingsOf = (command) =>
  bodiesOf(command).filter((body) => body.includes(`cc @${as}`) && !/[Cc]ancel/.test(body));
const cancelledOf = (command) => Number(/^Cancelled (\d+)/m.exec(bodiesOf(command).join('\n'))?.[1] ?? 0);
const countOf = (command) => endingsOf(command).length + cancelledOf(command);
const isOpen = (command) => countOf(command) < command.targets.length;

async function until(isDone) {
  for (const end = Date.now() + PATIENCE_MS; !(await isDone()) && Date.now() < end; ) await sleep(200);
  return isDone();
}

async function postUnderFaults(fleet) {
  fleet.github.addUser(as);
  const files = { 'index.mjs': 'export const work = () => Math.random();' };
  const repository = await fleet.github.createRepository('acme/widgets', { permissions: { [as]: 'admin' }, files });
  const [commands, faults] = [[], []];

  async function post({ provider, isSlow } = {}) {
    const first = TARGETS[provider] ?? pick(Object.values(TARGETS));
    const targets = [...new Set([first, ...(random() < 0.2 ? [pick(Object.values(TARGETS))] : [])])];
    // Long enough for a heartbeat to tell of it.
    const setup = isSlow ? ', { setup: () => new Promise((done) => setTimeout(done, 1500)) }' : '';
    const code = `import { work } from './index.mjs';\nbench('work', work${setup});`;
    const thread = await repository.openIssue({
      as,
      title: 'Fast?',
      body: `@perfbot ${targets.join(' ')}\n\`\`\`js\n${code}\n\`\`\``,
    });
    commands.push({ thread, targets });
    return { cancel: () => thread.comment({ as, body: '@perfbot cancel' }) };
  }

  const names = Object.keys(FAULTS).filter((name) => name.includes(options.only));
  const untried = names.map((name) => [random(), name]).sort(([a], [b]) => a - b);
  while (untried.length > 0 || commands.length < Number(options.commands)) {
    const name = untried.pop()?.[1] ?? (random() < Number(options.faulty) ? pick(names) : null);
    if (name) {
      console.error(`${new Date().toLocaleTimeString()} after ${commands.length} commands: ${name}`);
      faults.push(name);
      await FAULTS[name](fleet, post);
    } else await post();
    if (!(await until(() => commands.filter(isOpen).length <= MAX_MACHINES))) break;
  }
  return { commands, faults };
}

/** From the server's own records. */
function mostAtOnce({ serverDisk }) {
  const database = new DatabaseSync(join(serverDisk, 'perfbot.db'));
  const overlaps = 'SELECT count(*) FROM machines b WHERE b.created_at <= a.created_at AND b.removed_at > a.created_at';
  const { atOnce } = database.prepare(`SELECT max((${overlaps})) AS atOnce FROM machines a`).get();
  database.close();
  return atOnce;
}

async function soak(fleet) {
  let joins = 0;
  fleet.traffic.on('call', (text) => {
    joins += Number(/^POST \/api\/machine\/join /.test(text));
  });
  const { commands, faults } = await postUnderFaults(fleet);
  await until(() => !commands.some(isOpen) && isAtRest(fleet));
  const leftBehind = async () => [
    ...(await fleet.machines()),
    ...fleet.processes(),
    ...inDatabase(fleet, ({ machines }) => machines.unremoved()).map(({ name }) => name),
  ];
  await until(async () => (await leftBehind()).length === 0);
  const status = await fleet.server.stop('SIGTERM');

  const endings = commands.flatMap(endingsOf);
  const isResult = (body) => body.includes('| `work`');
  const isRight = (command) =>
    countOf(command) === command.targets.length &&
    bodiesOf(command).filter((body) => body.startsWith('**[Run')).length === 1 &&
    command.targets.every(
      (target) => endingsOf(command).filter((body) => body.split('\n')[0].includes(`\`${target}\``)).length <= 1,
    );
  const atOnce = mostAtOnce(fleet);
  const wrongs = {
    lost: commands.filter(isOpen).map(({ thread }) => thread.number),
    doubled: commands.filter((command) => !isOpen(command) && !isRight(command)).map(bodiesOf),
    'blamed on the code': endings.filter((body) => !isResult(body) && !/tried 3 times|No machine came up/.test(body)),
    'left behind': await leftBehind(),
    'over the limit': atOnce > MAX_MACHINES ? [atOnce] : [],
    crashed: fleet.server.hasCrashed || status !== 0 ? ['server'] : [],
  };
  const totals = {
    commands: commands.length,
    jobs: commands.flatMap(({ targets }) => targets).length,
    faults: faults.length,
    kinds: new Set(faults).size,
    joins,
    results: endings.filter(isResult).length,
    cancelled: commands.reduce((sum, command) => sum + cancelledOf(command), 0),
    failures: endings.filter((body) => !isResult(body)).map((body) => body.split('\n')[0]),
  };
  console.log(JSON.stringify({ ...totals, wrongs }, null, 1));
  return Object.values(wrongs).flat().length === 0;
}

const undoings = [];
let fleet;
process.exitCode = 1;
try {
  fleet = await startMachineFleet((undo) => undoings.unshift(undo));
  if (await soak(fleet)) process.exitCode = 0;
} finally {
  if (fleet && process.exitCode) console.error(`\nThe end of the server's log:\n${fleet.server.output.slice(-20_000)}`);
  for (const undo of undoings) await undo();
}
