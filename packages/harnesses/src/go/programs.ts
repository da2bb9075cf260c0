import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { withLayouts, withVariables } from '../common/benchmark-program.js';
import type { BenchmarkProgram } from '../harness.js';
import { builderOf, type CompiledFile } from './builder.js';

/** As `go test` does, it runs in its package's folder. */
function launchOf({ folders: { work } }: StepSandbox, { path }: CompiledFile, executable: string): Program {
  const inFolder = ['sh', '-c', 'cd "$1" && shift && exec "$@"', 'perfbot', posix.join(work, posix.dirname(path))];
  return {
    command: [...inFolder, executable, '-test.run=^$', '-test.bench=.', '-test.benchtime=1x'],
    env: { PERFBOT_GO_FILE: posix.basename(path) },
  };
}

const executableOf = ({ folders }: StepSandbox, { output }: CompiledFile): string => `${folders.work}/${output}/test`;

/** Finding sub-benchmarks means calling every benchmark, so it takes a launch of its own. */
export async function listerOf(sandbox: StepSandbox, file: CompiledFile): Promise<Program> {
  const described = await sandbox.write(`go-${randomUUID()}.json`, JSON.stringify(file));
  const { command, env } = launchOf(sandbox, file, executableOf(sandbox, file));
  return { command: [builderOf(sandbox), 'list', described, ...command], env };
}

/** Makes the programs of one compilation. A package's files share its executable, and so its layouts. */
export function programMaker(sandbox: StepSandbox): (file: CompiledFile) => BenchmarkProgram {
  const packages = new Map<string, BenchmarkProgram>();
  return (file) => {
    const executable = executableOf(sandbox, file);
    const { command, env } = launchOf(sandbox, file, executable);
    const shared =
      packages.get(file.output) ??
      withLayouts({ command, env: {} }, async (linker, seed) => {
        const layout = `${executable}-${seed}`;
        await linker.run({ command: [builderOf(linker), 'link', file.output, String(seed), layout], env: {} });
        return { command: launchOf(linker, file, layout).command, env: {} };
      });
    packages.set(file.output, shared);
    return withVariables(shared, env);
  };
}
