// `npm run bench [-- --short] [--methods a,b]`: puts perfbot and its peers through the same JavaScript work, on an idle
// machine and beside busy neighbours. It needs what `npm run verify` installs. Every row is kept in .cache/bench.jsonl.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { allowedCores } from '@perfbot/sandbox';
import { startEngine } from '../../../infra/dev/engine.mjs';
import { buildTestImage } from '../../../infra/dev/test-image.mjs';
import { inProject } from '../repository.mjs';
import { METHODS } from './methods.mjs';
import { startNeighbours } from './neighbours.mjs';
import { score } from './score.mjs';
import { createSubject } from './subject.mjs';
import { UNPLANTABLE, WORK } from './work.mjs';

const { values } = parseArgs({ options: { short: { type: 'boolean' }, methods: { type: 'string' } } });
const methods = values.methods?.split(',') ?? Object.keys(METHODS);
const unknown = methods.find((method) => !(method in METHODS));
if (unknown) throw new Error(`There is no method ${unknown}. The methods are ${Object.keys(METHODS).join(', ')}.`);

const EVERY_CHANGE = [...Array(12).fill(0), ...[1, 2, 5, 10].flatMap((size) => [size, -size])];
const { names, loads } = values.short
  ? { names: ['arithmetic', 'strings', 'async', 'memory'], loads: { idle: [0, 5], busy: [0, 10] } }
  : { names: Object.keys(WORK), loads: { idle: EVERY_CHANGE, busy: EVERY_CHANGE } };

const ROWS = inProject('.cache/bench.jsonl');
mkdirSync(inProject('.cache'), { recursive: true });
writeFileSync(ROWS, '');

function measureUnder(load, setting) {
  const rows = Object.fromEntries(methods.map((method) => [method, []]));
  // The methods take turns, so that they meet the same machine.
  for (const change of loads[load]) {
    for (const method of methods) {
      console.error(`${load}: ${method} on a change of ${change}%`);
      const chosen = names.filter((name) => change === 0 || !UNPLANTABLE.includes(name));
      for (const { name, verdict, ratio, interval, seconds } of METHODS[method](setting, change, chosen)) {
        rows[method].push({ load, method, change, name, verdict, ratio, interval, seconds });
        appendFileSync(ROWS, `${JSON.stringify(rows[method].at(-1))}\n`);
      }
    }
  }
  const scores = methods.map((method) => score(rows[method]));
  const line = (figure) => Object.fromEntries(methods.map((method, index) => [method, scores[index][figure]]));
  console.log(`\n${load}: ${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
  console.table(Object.fromEntries(Object.keys(scores[0]).map((figure) => [figure, line(figure)])));
}

const engine = await startEngine();
let stopNeighbours = () => {};
try {
  const all = await allowedCores();
  const cores = all.slice(-Math.max(1, Math.min(4, Math.floor(all.length / 2))));
  const env = {
    DOCKER_HOST: `unix://${engine.socket}`,
    PERFBOT_NODE_IMAGE: buildTestImage(engine.socket),
    PERFBOT_BUILD_NETWORK: 'none',
    PERFBOT_CORES: cores.join(),
  };
  const setting = { cores, env, subject: createSubject([...new Set(Object.values(loads).flat())]) };
  measureUnder('idle', setting);
  stopNeighbours = startNeighbours(all);
  measureUnder('busy', setting);
} finally {
  stopNeighbours();
  await engine.stop();
}
