// The built Go harness on a plain folder, and single launches, to see what benchmarks do without the cost of measuring.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { StepError } from '@perfbot/contracts';
import { answerSchema } from '@perfbot/contracts/launch';
import { SandboxFiles } from '@perfbot/sandbox';
import { inject } from 'vitest';
import { goHarness } from '../../packages/harnesses/src/go/harness.js';
import { writeFiles } from '../pipeline/scene.js';
import { findProgram } from '../support/services.js';

export const hasGo = Boolean(findProgram('go'));
/** The folder of a Go that has b.Loop. `npm run verify` installs it. */
export const NEW_GO = process.env.PERFBOT_TEST_NEW_GO;
export const MODULE = { 'go.mod': 'module example.com/sample\n\ngo 1.19\n' };

const tools = fileURLToPath(new URL('../../packages/harnesses/dist', import.meta.url));
// Test files share this module, so the folder must outlast the first of them.
const root = realpathSync(mkdtempSync(join(inject('sharedCache'), 'go-')));

/** The compiler and the linker take least CPU time on one processor, with few collections. */
const FRUGAL = { GOGC: 'off', GOMEMLIMIT: '600MiB', GOMAXPROCS: '1' };
const cleanEnv = { PATH: process.env.PATH, HOME: process.env.HOME, GOPROXY: 'off', GOFLAGS: '' };

/** `sample` names a folder of `samples`, which is copied in first. */
export function checkout(files, { sample = '', variables = {} } = {}) {
  const dir = mkdtempSync(join(root, 'side-'));
  const folders = { tools, work: join(dir, 'work'), scratch: join(dir, 'tmp'), data: dir };
  mkdirSync(folders.scratch);
  if (sample) cpSync(new URL(`samples/${sample}`, import.meta.url), folders.work, { recursive: true });
  writeFiles(folders.work, files);
  const optionsFor = (env) => ({ cwd: folders.work, env: { ...cleanEnv, TMPDIR: folders.scratch, ...env } });

  async function run({ command: [program, ...args], env }) {
    const stdio = ['ignore', 'ignore', 'pipe', 'ignore', 'pipe'];
    const { status, output } = spawnSync(program, args, {
      ...optionsFor({ ...FRUGAL, ...env }),
      stdio,
      encoding: 'utf8',
    });
    if (status !== 0) throw new StepError('It failed.', output[2]);
    return output[4];
  }
  const sandbox = {
    folders,
    files: new SandboxFiles(folders.work),
    run,
    async install(install) {
      const shared = join(root, 'installed');
      if (!existsSync(shared)) await install.run({ ...sandbox, folders: { ...folders, work: shared } });
      cpSync(shared, folders.work, { recursive: true });
    },
    runScript: run,
    call: (_, program) => run(program),
    async write(name, text) {
      writeFileSync(join(folders.scratch, name), text);
      return join(folders.scratch, name);
    },
  };

  /** Sends the requests, and then `finish`. It gives the answers, and the lines that were printed. */
  async function launch({ command: [program, ...args], env }, requests = [], pauseMs = 0) {
    const stdio = ['ignore', 'pipe', 'ignore', 'pipe', 'pipe'];
    const child = spawn(program, args, { ...optionsFor({ ...env, ...variables }), stdio });
    const closed = once(child, 'close');
    let printed = '';
    child.stdout.on('data', (bytes) => {
      printed += bytes;
    });
    const [answers, due] = [[], [...requests, { type: 'finish', inspect: false }]];
    for await (const line of createInterface(child.stdio[4])) {
      answers.push(answerSchema.parse(JSON.parse(line)));
      if (pauseMs > 0) await sleep(pauseMs);
      if (!/^(failed|finished)$/.test(answers.at(-1).type)) child.stdio[3].write(`${JSON.stringify(due.shift())}\n`);
    }
    await closed;
    const slices = answers.filter(({ type }) => type === 'timed');
    return {
      answers,
      slices,
      last: answers.at(-1),
      printed: printed.split('\n').filter((line) => !/^(PASS|)$/.test(line)),
    };
  }

  const taskOf = (snippet) => ({
    request: { snippet, filters: [], env: variables },
    config: {},
    paths: ['**/*_test.go'],
  });
  return {
    sandbox,
    launch,
    build: (snippet = null) => goHarness.build(sandbox, taskOf(snippet)),
    compileSnippet: (code) => goHarness.runner.compile(sandbox, taskOf({ language: 'go', code })),
    /** By path. */
    async compile(more = {}) {
      const paths = (await sandbox.files.list(['**/*_test.go'], goHarness.runner.files.skippedFolders)).map(
        ({ path }) => path,
      );
      const compiled = await goHarness.runner.files.compile(sandbox, taskOf(null), paths, { ...variables, ...more });
      return Object.fromEntries(compiled.map((file) => [file.path, file]));
    },
    async list({ lister }) {
      const [loaded] = (await launch(lister)).answers;
      return { ...loaded, names: loaded.benchmarks?.map(({ name }) => name) };
    },
    measure: (program, name, ...counts) => launch(program, [{ type: 'select', name }, ...counts.map(slice)]),
  };
}

export const slice = (count) => ({ type: 'slice', count, empty: false, readsAll: true });

/** A test file with one benchmark, whose loop holds the statement. */
export const benchmarkFile = (packageName, name, statement = '', imports = '') =>
  `package ${packageName}\n\nimport ("testing"; ${imports})\n
func Benchmark${name}(b *testing.B) { for i := 0; i < b.N; i++ { ${statement} } }\n`;
