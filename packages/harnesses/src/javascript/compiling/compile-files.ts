import { createHash, randomUUID } from 'node:crypto';
import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { quoted } from '../../common/shell.js';
import type { BenchmarkFile } from '../../harness.js';
import type { Task } from '../../task.js';
import type { CompiledFile } from '../builder/files/compile-files.js';
import type { FileSettings } from '../runner/files/settings.js';
import { nodeOf, type OnNode, runnerFlags } from '../script.js';

function ownHarnessOf(
  { vitest: project, settings }: CompiledFile,
  onNode: OnNode,
  work: string,
): BenchmarkFile['ownHarness'] {
  if (!project?.vitest) return null;
  const { vitest, folder, name, need } = project;
  const output = `.perfbot/vitest-${createHash('sha256').update(settings.path).digest('hex').slice(0, 12)}.json`;
  const { command } = onNode('builder/files/own-vitest.js', settings.path, output, vitest, folder, name ?? '');
  // Every side runs this one command, each with the Node that it has built, if any.
  const run = command
    .map((word) => quoted(word.startsWith(`${work}/`) ? `.${word.slice(work.length)}` : word))
    .join(' ');
  return { name: 'vitest', run, output, format: 'vitest', neededBecause: need };
}

export async function compileFiles(sandbox: StepSandbox, task: Task, paths: string[]): Promise<BenchmarkFile[]> {
  const onNode = await nodeOf(sandbox, task);

  function launch(file: string, settings: FileSettings): Program {
    const { command, env } = onNode('runner/main.js', file, ...runnerFlags(task), JSON.stringify(settings));
    // The libraries' manuals have people run them this way, so their files may call `gc`.
    return {
      command: settings.dialect === 'mitata' || settings.script ? command.toSpliced(1, 0, '--expose-gc') : command,
      env,
    };
  }

  async function programOf({ program, settings }: CompiledFile): Promise<Program | StepError> {
    if ('errors' in program) return new StepError("The file doesn't compile.", String(program.errors));
    if (settings.runs !== 'unknown') return launch(program.file, settings);
    const dryRunFile = `${program.file}.json`;
    try {
      await sandbox.call('Loading the file', launch(program.file, { ...settings, dryRunTo: dryRunFile }));
    } catch (error) {
      // A launch will meet the same fault and explain it, or find that the dry run came to no end.
      if (!(error instanceof StepError)) throw error;
    }
    return launch(program.file, { ...settings, dryRunFile });
  }

  function listerOf({ program, settings }: CompiledFile): Program | undefined {
    if ('errors' in program || !settings.script) return undefined;
    return launch(program.file, { ...settings, script: { ...settings.script, isListing: true } });
  }

  const list = await sandbox.write(`files-${randomUUID()}.json`, JSON.stringify(paths));
  const compiled: CompiledFile[] = JSON.parse(await sandbox.run(onNode('builder/files/compile-files.js', list)));
  const files: BenchmarkFile[] = [];
  for (const [index, path] of paths.entries()) {
    const one = compiled[index];
    if (!one) throw new StepError(`The compiler gave no answer for ${path}.`);
    files.push({
      path,
      program: await programOf(one),
      lister: listerOf(one),
      ownHarness: ownHarnessOf(one, onNode, sandbox.folders.work),
    });
  }
  return files;
}
