import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { discard } from './discard.mjs';

export const WORKFLOW = readFileSync(new URL('../../infra/machines/perfbot-machine.yml', import.meta.url), 'utf8');
export const WORKFLOW_PATH = '.github/workflows/perfbot-machine.yml';

/** Runs the workflow's one step as a runner does: from a file with no extension, with its variables filled in. */
export async function runWorkflow(run, dir) {
  const [{ env, shell, run: script }] = parse(WORKFLOW).jobs.work.steps;
  const home = mkdtempSync(join(dir, 'runner-'));
  writeFileSync(join(home, 'step'), script);
  const filled = Object.entries(env).map(([name, value]) => [name, run.inputs[/inputs\.(\w+)/.exec(value)[1]]]);
  const [program, ...args] = shell.replace('{0}', 'step').split(' ');
  const child = spawn(program, args, {
    cwd: home,
    env: {
      PATH: process.env.PATH,
      TMPDIR: home,
      PERFBOT_CACHE_DIR: join(home, 'cache'),
      ...run.env,
      ...Object.fromEntries(filled),
    },
    stdio: 'ignore',
    detached: true,
  });
  run.cancelled.addEventListener('abort', () => child.kill('SIGINT'));
  await once(child, 'exit');
  await discard(child, home);
  run.complete();
}
