import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { matchesFilters } from '@perfbot/contracts/globs';
import type { StepSandbox } from '@perfbot/sandbox';
import { readText, shell } from '../../common/shell.js';
import type { BenchmarkList } from '../../harness.js';
import type { Task } from '../../task.js';
import { isMissingApi } from '../building/compiler-errors.js';
import { classPathOf, readManifest } from '../building/manifest.js';
import { classOf, list, warningsOn } from './listing.js';
import { snippetSource } from './snippet-source.js';

const LIST_CLASSES = `for folder; do [ ! -d "$folder" ] || (cd "$folder"; find . -name '*.class' ! -name '*[$-]*'); done`;
const COMPILE = `mkdir -p "$1"; cd "$(dirname "$3")"
exec javac -J-XX:TieredStopAtLevel=1 -J-Duser.language=en -encoding UTF-8 -nowarn -implicit:none -d "$1" -cp "$2" \\
  -processor org.openjdk.jmh.generators.BenchmarkProcessor "$(basename "$3")"`;

export async function compileSnippet(sandbox: StepSandbox, { request }: Task): Promise<BenchmarkList> {
  const [jmh, ...modules] = (await readManifest(sandbox)).modules;
  const ofRepository = [...modules.flatMap(({ classes }) => classes), ...modules.flatMap((one) => one.classPath)];
  const isOtherJmh = (path: string): boolean => /^jmh-(?:core|generator-\w+)-.*\.jar$/.test(posix.basename(path));
  // The repository's libraries win over those that JMH uses.
  const classPath = [...new Set([...ofRepository.filter((path) => !isOtherJmh(path)), ...(jmh?.classPath ?? [])])];

  const files = await shell(
    sandbox,
    LIST_CLASSES,
    ...modules.flatMap(({ classes }) => classes.map((one) => `./${one}`)),
  );
  const classes = files.split('\n').map((file) => file.slice(2, -'.class'.length).replaceAll('/', '.'));
  const { name, text } = snippetSource(request.snippet?.code ?? '', classes);
  const output = `${sandbox.folders.scratch}/snippet`;
  await shell(sandbox, COMPILE, output, classPathOf(sandbox, classPath), await sandbox.write(name, text)).catch(
    (error: unknown) => {
      if (!(error instanceof StepError) || error.reason !== 'error' || error.code) throw error;
      const code = isMissingApi(error.excerpt) ? 'missing-api' : undefined;
      throw new StepError("The snippet doesn't compile.", error.excerpt, 'error', code);
    },
  );

  const listing = await list(sandbox, { folder: '.', classPath }, [output]);
  const generated = await readText(sandbox, `${output}/META-INF/BenchmarkList`);
  const own = listing.benchmarks.filter((one) => generated.includes(` ${classOf(one)}`));
  const usable = own.filter(({ lacksValues }) => !lacksValues);
  const chosen = usable.filter((one) => matchesFilters(one.name, request.filters));
  const needy = chosen.find(({ unsliced }) => unsliced);
  if (needy)
    throw new StepError(`${needy.name} ${needy.unsliced}, so it needs whole launches. Commit it as a benchmark file.`);
  return {
    benchmarks: chosen.map((one) => ({
      name: one.name,
      program: listing.programFor([one], one.jvmArguments),
      ownEngine: null,
      baseline: null,
      disassembly: null,
    })),
    unmatched: usable.filter((one) => !chosen.includes(one)).map((one) => one.name),
    runtime: listing.runtime,
    warnings: warningsOn(own),
  };
}
