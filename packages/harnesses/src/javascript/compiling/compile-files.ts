import { createHash, randomUUID } from 'node:crypto';
import { StepError } from '@perfbot/contracts';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';
import { quoted } from '../../common/shell.js';
import type { BenchmarkFile } from '../../harness.js';
import type { Task } from '../../task.js';
import type { CompiledFile, FilesToCompile } from '../builder/files/compiled-file.js';
import type { OwnRun } from '../builder/files/vitest/own-vitest.js';
import { type FileSettings, forListing } from '../runner/files/settings.js';
import { nodeOf, type OnNode, runnerFlags } from '../script.js';

const strings = z.array(z.string());
const listedSchema = z.object({
  names: strings,
  skipped: strings,
  faults: strings,
  runtime: strings,
  warnings: strings,
});

function ownHarnessOf({ vitest, settings }: CompiledFile, onNode: OnNode, work: string): BenchmarkFile['ownHarness'] {
  if (!vitest) return null;
  const { path } = settings;
  const output = `.perfbot/vitest-${createHash('sha256').update(path).digest('hex').slice(0, 12)}.json`;
  const programOf = (more: Partial<OwnRun>): Program =>
    onNode('builder/files/vitest/own-vitest.js', JSON.stringify({ path, startFile: vitest.startFile, ...more }));
  return {
    name: 'vitest',
    lister: programOf({}),
    // Every side runs this one command, each with the Node that it has built, if any.
    run: (names, isAll) =>
      programOf({ output, names, isAll })
        .command.map((word) => quoted(word.startsWith(`${work}/`) ? `.${word.slice(work.length)}` : word))
        .join(' '),
    output,
    format: 'vitest',
    neededBecause: vitest.need,
  };
}

export async function compileFiles(
  sandbox: StepSandbox,
  task: Task,
  paths: string[],
  variables: Record<string, string>,
  isPlain = false,
): Promise<BenchmarkFile[]> {
  const onNode = await nodeOf(sandbox, task);

  function launch(file: string, settings: FileSettings, flags: string[]): Program {
    const { command, env } = onNode('runner/main.js', file, ...runnerFlags(task), JSON.stringify(settings));
    return { command: command.toSpliced(1, 0, ...flags), env };
  }

  async function programOf({ program, settings, flags }: CompiledFile): Promise<Program | StepError> {
    if ('errors' in program) return new StepError("The file doesn't compile.", String(program.errors));
    if (settings.runs !== 'unknown') return launch(program.file, settings, flags);
    const dryRunFile = `${program.file}.json`;
    try {
      await sandbox.call('Loading the file', launch(program.file, { ...settings, dryRunTo: dryRunFile }, flags));
    } catch (error) {
      // A launch will meet the same fault and explain it, or find that the dry run came to no end.
      if (!(error instanceof StepError)) throw error;
    }
    return launch(program.file, { ...settings, dryRunFile }, flags);
  }

  function listerOf({ program, settings, flags }: CompiledFile): Program | undefined {
    const listing = forListing(settings);
    return 'file' in program && listing ? launch(program.file, listing, flags) : undefined;
  }

  const asked: FilesToCompile = { paths, variables, isPlain };
  const list = await sandbox.write(`files-${randomUUID()}.json`, JSON.stringify(asked));
  const compiled: CompiledFile[] = JSON.parse(await sandbox.run(onNode('builder/files/compile-files.js', list)));
  const files: BenchmarkFile[] = [];
  for (const [index, path] of paths.entries()) {
    const one = compiled[index];
    if (!one) throw new StepError(`The compiler gave no answer for ${path}.`);
    files.push({
      path,
      program: await programOf(one),
      lister: listerOf(one),
      listed: listedSchema.safeParse(one.listed).data,
      compilePlainly: one.vitest?.isByVite
        ? async () => (await compileFiles(sandbox, task, [path], variables, true))[0]
        : undefined,
      ownHarness: ownHarnessOf(one, onNode, sandbox.folders.work),
    });
  }
  return files;
}
