// The built JavaScript harness on a plain folder, to see what files become without the cost of measuring them.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { StepError } from '@perfbot/contracts';
import { javascriptHarness } from '../../packages/harnesses/src/javascript/harness.js';
import { scratch } from './scene.js';

const tools = fileURLToPath(new URL('../../packages/harnesses/dist/javascript', import.meta.url));
export const VITEST = fileURLToPath(new URL('../../node_modules/vitest', import.meta.url));
/** Without what the vitest that runs these tests has set. */
export const cleanEnv = { PATH: process.env.PATH, NO_COLOR: '1' };

export function installVitest(dir, vitest = VITEST) {
  mkdirSync(join(dir, 'node_modules'), { recursive: true });
  symlinkSync(vitest, join(dir, 'node_modules/vitest'));
}

/** What `compileFiles` gives, by path. */
export async function compile(dir, paths) {
  const folder = scratch();
  async function run({ command: [program, ...args] }) {
    const stdio = ['ignore', 'ignore', 'pipe', 'ignore', 'pipe'];
    const { status, output } = spawnSync(program, args, { cwd: dir, env: cleanEnv, stdio, encoding: 'utf8' });
    if (status !== 0) throw new StepError(output[2]);
    return output[4];
  }
  const sandbox = {
    folders: { tools, work: dir, scratch: folder },
    run,
    call: (_, program) => run(program),
    async write(name, text) {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    },
  };
  const files = await javascriptHarness.runner.files.compile(sandbox, { config: {} }, paths, {});
  return Object.fromEntries(files.map((file) => [file.path, file]));
}

/** One launch, which calls the named benchmark twice. */
export async function launch(dir, { program, lister }, name = null) {
  if (program instanceof StepError) return { failure: program.excerpt };
  const [command, ...args] = ((name === null && lister) || program).command;
  const child = spawn(command, args, { cwd: dir, env: cleanEnv, stdio: ['ignore', 'pipe', 'inherit', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  const seen = { printed: '' };
  child.stdout.on('data', (bytes) => {
    seen.printed += bytes;
  });
  const requests =
    name === null
      ? []
      : [
          { type: 'select', name },
          { type: 'slice', count: 2, empty: false },
        ];
  requests.push({ type: 'finish', inspect: name !== null });
  for await (const line of createInterface(child.stdio[4])) {
    const answer = JSON.parse(line);
    if (answer.type === 'loaded') seen.names = answer.benchmarks.map((one) => one.name);
    if (answer.faults?.length > 0) seen.faults = answer.faults;
    if (answer.type === 'finished') seen.warnings = answer.warnings;
    else if (answer.type === 'failed') seen.failure = `${answer.message}\n${answer.excerpt}`;
    else child.stdio[3].write(`${JSON.stringify(requests.shift())}\n`);
  }
  await closed;
  return { ...seen, printed: seen.printed.trim().split('\n') };
}
