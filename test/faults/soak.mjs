// Commands under faults. Each must end in exactly one result or explained failure for each target, with nothing left behind.
//   node test/faults/soak.mjs [--commands 200] [--seed 1] [--faulty 0.3] [--minutes N]
// Every fault comes once, and then random ones, before that share of the commands, until there have been that many
// or the minutes are up. It needs root or sudo.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { seeded } from '../../packages/history/samples/simulate.mjs';
import { FAULTS } from './faults.mjs';
import { startFleet } from './fleet.mjs';
import { inDatabase, inRedis, isAtRest } from './remains.mjs';

const as = 'maintainer';
const MAX_BACKLOG = 4;
const PATIENCE_MS = 300_000;
const { values: options } = parseArgs({
  options: {
    commands: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    faulty: { type: 'string', default: '0.3' },
    minutes: { type: 'string', default: 'Infinity' },
  },
});
const random = seeded(Number(options.seed));

const commentsOf = ({ thread }, isWanted) => thread.comments().filter(({ body }) => isWanted(body));
const endingsOf = (command) => commentsOf(command, (body) => body.includes(`cc @${as}`));
const isOpen = (command) => endingsOf(command).length < command.targets.length;

async function until(isDone) {
  for (const end = Date.now() + PATIENCE_MS; !(await isDone()) && Date.now() < end; ) await sleep(100);
  return isDone();
}

async function postUnderFaults(fleet) {
  const { github } = fleet;
  github.addOrganization('acme');
  github.addUser(as);
  const files = { '.github/perfbot.yml': 'build: sleep 1.5', 'index.mjs': 'export const work = () => Math.random();' };
  const repository = await github.createRepository('acme/widgets', { permissions: { [as]: 'admin' }, files });
  await repository.commit({ as, branch: 'other', files: { 'notes.txt': '' } });
  const commands = [];
  const faults = [];

  async function post({ needsBuild, isSlow } = {}) {
    const targets = random() < 0.2 ? ['one', 'two'] : ['one'];
    const sides = !needsBuild && !isSlow && random() < 0.1 ? '-commits main,other' : '';
    if (needsBuild) await repository.commit({ as, files: { 'notes.txt': `${commands.length}` } });
    // Long enough for a heartbeat to tell of it.
    const setup = isSlow ? ', { setup: () => new Promise((done) => setTimeout(done, 1500)) }' : '';
    const code = `import { work } from './index.mjs';\nbench('work', work${setup});`;
    const body = `@perfbot ${targets.join(' ')} ${sides}\n\`\`\`js\n${code}\n\`\`\``;
    const thread = await repository.openIssue({ as, title: 'Fast?', body });
    commands.push({ thread, targets });
    return thread;
  }

  const names = Object.keys(FAULTS);
  const untried = names.map((name) => [random(), name]).sort(([a], [b]) => a - b);
  const end = Date.now() + 60_000 * Number(options.minutes);
  while (untried.length > 0 || (commands.length < Number(options.commands) && Date.now() < end)) {
    const name =
      untried.pop()?.[1] ?? (random() < Number(options.faulty) ? names[Math.floor(random() * names.length)] : null);
    if (name) {
      console.error(`${new Date().toLocaleTimeString()} after ${commands.length} commands: ${name}`);
      faults.push(name);
      await FAULTS[name](fleet, post);
    } else await post();
    if (!(await until(() => commands.filter(isOpen).length <= MAX_BACKLOG))) break;
  }
  return { commands, faults };
}

async function soak(fleet) {
  const { server, serverDisk, workers, docker, temporary } = fleet;
  const { commands, faults } = await postUnderFaults(fleet);
  await until(() => !commands.some(isOpen) && isAtRest(fleet));
  const services = [...workers.map(({ service }) => service), server];
  const statuses = [];
  for (const { service } of workers) statuses.push(await service.stop('SIGTERM'));
  await until(async () => (await inRedis(fleet)).length === 0);
  statuses.push(await server.stop('SIGTERM'));

  const endings = commands.flatMap(endingsOf).map(({ body }) => body);
  const isRight = (command) =>
    commentsOf(command, (body) => body.startsWith('**[Run')).length === 1 &&
    command.targets.every(
      (target) => endingsOf(command).filter(({ body }) => body.split('\n')[0].includes(`\`${target}\``)).length === 1,
    );
  const isResult = (body) => body.includes('| `work`');
  const isExplained = (body) => /pulling it failed|tried 3 times|disk is full/.test(body);
  const under = (folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
  const leftBehind = [
    ...docker('ps', '--all', '--quiet').split('\n').filter(Boolean),
    ...workers.flatMap(({ disk }) => under(disk).filter((path) => /\/(jobs|uploads)\/[^/]+$/.test(path))),
    ...under(serverDisk).filter((path) => path.endsWith('.partial')),
    ...under(temporary),
    ...(await inRedis(fleet)),
    ...inDatabase(fleet, (store) => store.workers.seenSince(0))
      .map(({ name }) => name)
      .filter((name) => !workers.some((worker) => worker.name === name)),
  ];
  const wrongs = {
    lost: commands.filter(isOpen).map(({ thread }) => thread.number),
    doubled: commands.filter((command) => !isOpen(command) && !isRight(command)).map(({ thread }) => thread.number),
    'blamed on the code': endings.filter((body) => !isResult(body) && !isExplained(body)),
    'left behind': leftBehind,
    crashed: services
      .filter(({ hasCrashed }, index) => hasCrashed || statuses[index] !== 0)
      .map(({ args }) => args.at(-1)),
  };
  const results = endings.filter(isResult).length;
  console.log(
    JSON.stringify(
      { commands: commands.length, faults: faults.length, results, failures: endings.length - results, wrongs },
      null,
      1,
    ),
  );
  return Object.values(wrongs).flat().length === 0;
}

const undoings = [];
let fleet;
process.exitCode = 1;
try {
  fleet = await startFleet((undo) => undoings.unshift(undo));
  if (await soak(fleet)) process.exitCode = 0;
} finally {
  const services = fleet && process.exitCode ? [fleet.server, ...fleet.workers.map(({ service }) => service)] : [];
  for (const { args, output } of services) console.error(`\nThe end of ${args.at(-1)}'s log:\n${output.slice(-6000)}`);
  for (const undo of undoings) await undo();
}
