import { StepError } from '@perfbot/contracts';
import { matchesFilters } from '@perfbot/contracts/globs';
import { answerSchema } from '@perfbot/contracts/launch';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import type { BenchmarkList } from '../../harness.js';
import type { Task } from '../../task.js';
import { readRecord } from '../build-record.js';
import { explain } from '../building/explain.js';
import { SNIPPET } from '../building/plan-snippet.js';
import { writeFile } from '../building/project.js';
import { commandFor, runCargo } from '../cargo.js';
import { slicedPrograms } from './program.js';
import { snippetSource } from './snippet-source.js';

/** An item, a field or a method is unknown or private, or takes other arguments. */
const MISSING_API =
  /^error(\[E0(061|107|277|308|405|412|422|423|425|432|433|531|560|599|603|609|616|624)\]|: cannot find)/m;

async function listWith(
  sandbox: StepSandbox,
  { command, env }: Program,
): Promise<{ names: string[]; runtime: string[] }> {
  const text = await sandbox.call('Loading the snippet', {
    command: ['sh', '-c', 'exec "$@" 3< /dev/null', 'perfbot', ...command],
    env,
  });
  const [line = ''] = text.split('\n');
  const { data } = answerSchema.safeParse(await new Response(line).json().catch(() => null));
  if (data?.type !== 'loaded')
    throw new StepError("The snippet can't be sliced with the repository's release of criterion or of Rust.");
  return { names: data.benchmarks.map(({ name }) => name), runtime: data.runtime };
}

export async function compileSnippet(sandbox: StepSandbox, { request }: Task): Promise<BenchmarkList> {
  const record = await readRecord(sandbox);
  const [target] = record.targets;
  if (!target) throw new StepError('The build has left nothing for the snippet.');
  await writeFile(sandbox, SNIPPET.path, snippetSource(request.snippet?.code ?? '', target.library ?? null));
  const built = await runCargo(sandbox, target.invocation, [...commandFor([SNIPPET.name]), '--offline']);
  const executable = built.executables.get(SNIPPET.name);
  if (!executable) {
    const errors = (built.errors.get(SNIPPET.name) ?? built.output).replace(/\S*\.perfbot\/rust\/snippet/g, 'snippet');
    const { message, excerpt } = explain("The snippet doesn't compile.", errors);
    throw new StepError(message, excerpt, 'error', MISSING_API.test(errors) ? 'missing-api' : undefined);
  }

  const { program, lister } = await slicedPrograms(sandbox, record, { ...target, executable });
  const { names, runtime } = await listWith(sandbox, { ...lister, env: { ...lister.env, ...request.env } });
  const isChosen = (name: string): boolean => matchesFilters(name, request.filters);
  return {
    benchmarks: names
      .filter(isChosen)
      .map((name) => ({ name, program, ownEngine: null, baseline: null, disassembly: null })),
    unmatched: names.filter((name) => !isChosen(name)),
    runtime,
    warnings: [],
  };
}
