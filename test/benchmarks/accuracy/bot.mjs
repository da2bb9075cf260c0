// The bot's own delays, with a worker that uses containers.
import { median } from '@perfbot/stats';
import { as, withInstallation } from '../installation.mjs';

const CACHED_RUNS = 5;
const library = (rounds) => ({
  'package.json': '{ "name": "widgets", "type": "module", "main": "index.js" }',
  'index.js': `export function work() { let state = 1; for (let i = 0; i < ${rounds}; i++) state = Math.imul(state ^ i, 16777619); return state; }`,
});
// Only the first launch of each side is logged.
const COMMAND = `@perfbot
\`\`\`js
import { work } from 'widgets';
let first;
bench('work', () => ((first ??= Date.now()), work()), { teardown: () => console.log('first call at', first) });
\`\`\``;

async function timeRun(github, pull) {
  const results = () => pull.comments().filter(({ body }) => body.includes('cc @maintainer'));
  const before = results().length;
  const commented = Date.now();
  const comment = await pull.comment({ as, body: COMMAND });
  await github.waitFor(() => pull.reactions(comment.id)[0], { timeoutMs: 60_000 });
  const reacted = Date.now();
  const { body } = await github.waitFor(() => results()[before], { timeoutMs: 300_000 });
  const answered = Date.now();
  const log = await (await fetch(/\[Log\]\(([^)]+)\)/.exec(body)[1])).text();
  const firstCalls = [...log.matchAll(/first call at (\d+)/g)].map(([, time]) => Number(time));
  const logStart = Date.parse(/Started at (\S+)/.exec(log)[1]);
  return {
    reaction: (reacted - commented) / 1000,
    firstSlice: (Math.min(...firstCalls) - commented) / 1000,
    result: (answered - logStart) / 1000 - Number(/([\d.]+)\S* +work: time /.exec(log)[1]),
    builds: log.match(/Building /g)?.length ?? 0,
  };
}

/** The medians of several runs after a first one, in seconds, and how many builds they made in all. */
export function measureBot(machine) {
  return withInstallation(machine, async ({ github, createRepository }) => {
    const repository = await createRepository('widgets', library(1000));
    await repository.commit({ as, branch: 'slower', files: library(2000) });
    const pull = await repository.openPull({ as, head: 'slower' });
    await timeRun(github, pull);
    const runs = [];
    while (runs.length < CACHED_RUNS) runs.push(await timeRun(github, pull));
    const typical = (figure) => median(runs.map((run) => run[figure]));
    const builds = runs.reduce((total, run) => total + run.builds, 0);
    return { reaction: typical('reaction'), firstSlice: typical('firstSlice'), result: typical('result'), builds };
  });
}
