import { StepError } from '@perfbot/contracts';
import { matchesFilters } from '@perfbot/contracts/globs';
import { type AnswerOf, answerSchema } from '@perfbot/contracts/launch';
import type { StepSandbox } from '@perfbot/sandbox';
import { checkRuntimeKind } from '../common/own-runtime.js';
import type { BenchmarkList } from '../harness.js';
import type { Task } from '../task.js';
import { type CompiledFile, compile } from './builder.js';
import { unslicedReason } from './compile-files.js';
import { listerOf, programMaker } from './programs.js';

/** What the compiler says of a name, a package or a signature that this side doesn't have. */
const MISSING_API =
  /^snippet\.go:.*(undefined|undeclared name|not declared by|unknown field|arguments in call|assignment mismatch|cannot use|provid\w+ package|is not in )/m;

async function list(sandbox: StepSandbox, file: CompiledFile, { request }: Task): Promise<AnswerOf<'loaded'>> {
  const { command, env } = await listerOf(sandbox, file);
  const once = {
    command: ['sh', '-c', 'exec "$@" 3</dev/null', 'perfbot', ...command],
    env: { ...env, ...request.env },
  };
  const answer = answerSchema.parse(JSON.parse(await sandbox.call('Loading the snippet', once)));
  if (answer.type === 'loaded') return answer;
  throw new StepError("The snippet doesn't load.", answer.type === 'failed' ? answer.excerpt : '');
}

export async function compileSnippet(sandbox: StepSandbox, task: Task): Promise<BenchmarkList> {
  const { snippet, filters, env } = task.request;
  checkRuntimeKind(task.config, 'Go', []);
  const [file] = snippet ? await compile(sandbox, { isSnippet: true, snippet: snippet.code }, env) : [];
  if (!file) throw new StepError('There is no snippet to run.');
  if (file.failure) {
    const { message, excerpt } = file.failure;
    throw new StepError(message, excerpt, 'error', MISSING_API.test(excerpt) ? 'missing-api' : undefined);
  }
  if (file.isUnsliced) throw new StepError(`A snippet can't run, because ${unslicedReason(file)}. Upgrade perfbot.`);

  const { benchmarks, skipped, runtime } = await list(sandbox, file, task);
  const plain = { program: programMaker(sandbox)(file), ownEngine: null, baseline: null, disassembly: null };
  const names = benchmarks.map(({ name }) => name);
  return {
    benchmarks: names.filter((name) => matchesFilters(name, filters)).map((name) => ({ name, ...plain })),
    unmatched: names.filter((name) => !matchesFilters(name, filters)),
    skipped,
    runtime,
    warnings: [],
  };
}
