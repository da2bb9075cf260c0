import { StepError } from '@perfbot/contracts';
import type { StepSandbox } from '@perfbot/sandbox';
import { compileFailure } from '../../common/compile-failure.js';
import { shell } from '../../common/shell.js';
import type { BenchmarkProgram } from '../../harness.js';
import type { Task } from '../../task.js';
import { commandLine, failureOf, runAll } from '../building/commands.js';
import { findUses, withRunner } from '../building/hooks.js';
import { linkLine } from '../building/links.js';
import { readManifest } from '../building/manifest.js';
import { compileLines, outputsLinkLine } from '../building/watch-outputs.js';
import { FOLDER } from '../paths.js';
import { programOf } from './program.js';

const SOURCE = `${FOLDER}/snippet.cc`;
/** Beside those of the libraries. A file at the root, such as `version`, must not hide a standard header. */
const INCLUDES = ['-I', 'include', '-iquote', '.', '-iquote', 'src', '-idirafter', '.', '-idirafter', 'src'];
const FUNCTION =
  /\bvoid(?<!template\s*<[^;{}]{0,200}>\s*(?:static\s+)?void)\s+(\w+)\s*\(\s*(?:::)?benchmark::State\s*&\s*\w*\s*\)\s*\{/g;

/** A snippet that registers nothing means all of its functions that can be benchmarks. */
export function withRegistrations(code: string): string {
  if (/\bBENCHMARK(?!_MAIN)\w*\s*\(|\bRegisterBenchmark\b/.test(code)) return code;
  return [code, ...[...code.matchAll(FUNCTION)].map(([, name]) => `BENCHMARK(${name});`)].join('\n');
}

/** The place of the first error, if that is in the repository, and not in a template or a macro that the snippet uses. */
export function brokenHeader(errors: string): string | undefined {
  const [first = '', next = ''] = errors.split(/: (?:fatal )?error: /, 2);
  const place = /^([^/\s][^:\n]*:\d+):\d+$/.exec(first.slice(first.lastIndexOf('\n') + 1))?.[1];
  const isUsed = /^snippet\.cc:[\d:]+ +(required from|note: in )/m.test(`${first}\n${next}`);
  return isUsed || place?.startsWith('snippet.cc:') ? undefined : place;
}

export async function compileSnippet(sandbox: StepSandbox, { request }: Task): Promise<BenchmarkProgram> {
  const { snippet } = await readManifest(sandbox);
  if (!snippet || !request.snippet) throw new StepError('The build was not made for a snippet.');
  const { work, tools } = sandbox.folders;
  const { code } = request.snippet;
  await shell(sandbox, 'cp "$1" "$2"', await sandbox.write('snippet.cc', withRegistrations(code)), SOURCE);

  const object = `${work}/${SOURCE}.o`;
  const compiler = `${snippet.compiler} ${commandLine([...INCLUDES, '-include', `${tools}/runner/snippet_prelude.h`])}`;
  async function run(lines: string[]): Promise<void> {
    const failure = await failureOf(runAll(sandbox, lines));
    if (!failure) return;
    const excerpt = failure.excerpt.replaceAll(`${FOLDER}/`, '').replaceAll(`${work}/`, '');
    const { broken } = snippet ?? {};
    if (broken && /undefined (reference|symbol)|No such file|file not found/.test(excerpt)) {
      const message = `The repository's code doesn't compile, in ${broken.names.join(', ')}.`;
      throw new StepError(message, `${broken.excerpt}\n${excerpt}`);
    }
    const header = brokenHeader(excerpt);
    // The snippet is the same for every side, so where one alone turns it down, that side lacks what it uses.
    throw new StepError(compileFailure(header), excerpt, 'error', header ? undefined : 'missing-api');
  }
  await run([`${compiler} ${commandLine(['-c', SOURCE, '-o', object])}`]);
  const original = {
    ...snippet.link,
    before: snippet.link.before.map((word) => (word === snippet.object ? object : word)),
  };
  const uses = await findUses(sandbox, original);
  if (uses.obstacle) throw new StepError(`A snippet can't run here, because ${uses.obstacle}.`);
  const link = await withRunner(sandbox, original, uses);
  await run([linkLine(link)]);

  const watched = code.includes('DoNotOptimize') ? [{ source: SOURCE, compiler, object }] : [];
  if (watched.length > 0)
    await runAll(sandbox, [[...compileLines(sandbox, link, watched), outputsLinkLine(link, watched)].join('\n')]);
  return programOf({ link, libraries: snippet.libraries, givesValues: watched.length > 0 });
}
