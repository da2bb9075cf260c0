import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../../faults/service.mjs';
import { welch } from '../welch.mjs';

const names = ['arithmetic', 'json', 'template', 'digest'].map((name) => `api/${name}`);
const pathOf = (name) => name.slice('api'.length);
const NANOSECONDS = { us: 1e3, ms: 1e6, s: 1e9, m: 60e9 };

/** A fresh server on the measuring cores, and wrk with its stock settings on the others: 10 s, 2 threads and 10 connections. */
async function loadWithWrk({ cores, allCores }, checkout, name) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}${pathOf(name)}`;
  const others = allCores.filter((core) => !cores.includes(core));
  const options = { cwd: checkout, env: { PATH: process.env.PATH, PORT: port }, stdio: 'inherit' };
  const server = spawn('taskset', ['--cpu-list', cores.join(), process.execPath, 'server.mjs'], options);
  const exited = once(server, 'exit');
  try {
    while (server.exitCode === null && !(await fetch(url).catch(() => null))) await sleep(10);
    const command = ['--cpu-list', (others.length > 0 ? others : cores).join(), 'wrk', url];
    const printed = execFileSync('taskset', command, { encoding: 'utf8' });
    const [, mean, meanUnit, deviation, deviationUnit] = /Latency +([\d.]+)(\w+) +([\d.]+)(\w+)/.exec(printed);
    const count = Number(/(\d+) requests in/.exec(printed)[1]);
    // Its rate has more digits than its mean latency, and is the steadier of the two.
    const ns = 1e9 / Number(/Requests\/sec: +([\d.]+)/.exec(printed)[1]);
    const spread = (deviation * NANOSECONDS[deviationUnit]) / (mean * NANOSECONDS[meanUnit]);
    return { mean: ns, variance: (spread * ns) ** 2 / count, count };
  } finally {
    server.kill();
    await exited;
  }
}

export const services = {
  names,
  inProcesses: true,

  filesFor: (units) => ({
    'server.mjs': readFileSync(new URL('server.mjs', import.meta.url), 'utf8'),
    'units.mjs': `export const UNITS = ${units};\n`,
    '.github/perfbot.yml': JSON.stringify({
      suites: {
        all: {
          benchmarks: {
            name: 'api',
            service: {
              start: 'node server.mjs',
              requests: Object.fromEntries(names.map((name) => [pathOf(name).slice(1), pathOf(name)])),
            },
          },
        },
      },
    }),
  }),

  argumentsFor: (chosen) => ['--suite', 'all', ...chosen.flatMap((name) => ['--filter', name])],

  peers: {
    async wrk({ machine, checkouts, names: chosen }) {
      const rows = [];
      for (const name of chosen) {
        const startedAt = performance.now();
        const base = await loadWithWrk(machine, checkouts[0], name);
        const head = await loadWithWrk(machine, checkouts[1], name);
        rows.push({ name, ...welch(base, head), base: base.mean, seconds: (performance.now() - startedAt) / 1000 });
      }
      return rows;
    },
  },
};
