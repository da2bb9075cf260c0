// Services in plain processes, with no pipeline around them.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseConfig } from '@perfbot/config';
import { PIPELINE_DEFAULTS } from '@perfbot/pipeline';
import { createProcessBackend, Deadline, JobSandbox, plainImage } from '@perfbot/sandbox';
import { STANDARD_RULE } from '@perfbot/stats';
import { endpointsOf, GENERATOR_FILES, measureService, Server } from '@perfbot/timing';
import { onTestFinished } from 'vitest';
import { scratch, writeFiles } from '../pipeline/scene.js';

export const SERVER = { 'server.pl': readFileSync(new URL('server.pl', import.meta.url), 'utf8') };
export const START = 'perl server.pl';
const NO_CORES = { server: [], generator: [] };

export function endpointsFor(service, entry = {}) {
  const benchmarks = [{ name: 'api', ...entry, service: { start: START, ...service } }];
  const { suites, brokenSuites } = parseConfig(JSON.stringify({ suites: { all: { benchmarks } } }));
  if (brokenSuites.length > 0) throw new Error(brokenSuites[0].mistake);
  return endpointsOf(suites[0].benchmarks[0]);
}

export function isRunning(pid) {
  return existsSync(`/proc/${pid}/stat`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

/** `pids` are those of every server that has run. */
export async function twoSides() {
  const deadline = new Deadline(170, Date.now(), new AbortController().signal);
  const rules = {
    limits: PIPELINE_DEFAULTS.limits,
    deadline,
    signs: { outOfMemory: [], noise: [] },
    isContainer: false,
  };
  const PIDS = join(writeFiles(scratch(), { pids: '' }), 'pids');
  async function sideOf(role, label, number) {
    const work = writeFiles(scratch(), { ...SERVER, 'side.txt': number });
    const folders = { work, scratch: scratch(), tools: dirname(GENERATOR_FILES.generator), data: work };
    const bare = await createProcessBackend(process.env).open({ folders, network: 'none' });
    onTestFinished(() => bare.close());
    const sandbox = new JobSandbox(bare, folders, plainImage(''), rules, () => {});
    return { role, side: { commit: role, label }, sandbox, variables: (own) => ({ PIDS, ...own }) };
  }
  const sides = [await sideOf('base', 'main', '1'), await sideOf('head', 'PR', '4')];
  const cores = { forService: async () => NO_CORES };
  const method = { rule: STANDARD_RULE, errorRate: 0.05, budgetSeconds: 0.2, deadline, cores };
  return {
    sides,
    pids: () => readFileSync(PIDS, 'utf8').match(/\d+/g) ?? [],

    /** The rows by request and metric, such as `work time`. */
    async measure(service, entry) {
      const rows = {};
      for (const endpoint of endpointsFor(service, { rounds: 2, ...entry })) {
        const { results } = await measureService(endpoint, sides, method);
        for (const row of results) rows[`${row.name.slice('api/'.length)} ${row.metric}`] = row;
      }
      return rows;
    },

    /** Starts the base's server alone. */
    async withServer(service, work, { entry, cores = NO_CORES } = {}) {
      const server = new Server(endpointsFor(service, entry)[0], sides[0], cores);
      try {
        return await work(server, await server.start());
      } finally {
        await server.sandbox.close();
      }
    },
  };
}
