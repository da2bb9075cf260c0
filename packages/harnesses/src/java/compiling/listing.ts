// Asks a class path for its benchmarks, and says how each is launched.
import { randomUUID } from 'node:crypto';
import type { Program, StepSandbox } from '@perfbot/sandbox';
import { z } from 'zod';
import { readText } from '../../common/shell.js';
import { classPathOf, type Module } from '../building/manifest.js';

const benchmarkSchema = z.object({
  package: z.string(),
  name: z.string(),
  lacksValues: z.boolean(),
  jvmArguments: z.array(z.string()),
  /** Why it needs whole launches. It follows its name. */
  unsliced: z.string().nullable(),
});
const listingSchema = z.object({
  java: z.string(),
  vm: z.string(),
  jmh: z.string(),
  hints: z.array(z.string()),
  benchmarks: z.array(benchmarkSchema),
});

export type Benchmark = z.infer<typeof benchmarkSchema>;

export interface Listing {
  benchmarks: Benchmark[];
  runtime: string[];
  /** Serves those of some classes in slices. */
  programFor(benchmarks: Benchmark[], jvmArguments?: string[]): Program;
  /** Runs a class of the runner as JMH's own host would be run. */
  commandFor(mainClass: string): string[];
}

const IN_FOLDER = 'cd "$1" && shift && exec "$@"';

/** With its package, and without the classes that are nested in it. */
export const classOf = ({ package: own, name }: Benchmark): string => `${own}.${name.split('.', 1)[0]}`;

export const warningsOn = (benchmarks: Benchmark[]): string[] =>
  benchmarks.flatMap(({ name, lacksValues }) =>
    lacksValues ? `${name} was left out, since one of its parameters has no values. List them in its @Param.` : [],
  );

/** One that grew would touch new pages for seconds, and their faults can make an allocation ten times as slow. */
function youngGeneration(jvmArguments: string[]): string[] {
  const isSized = (one: string): boolean =>
    /^-(?:Xmn|XX:\w*New(?:Size|Ratio))/.test(one) || Number(/^-Xmx(\d+)m$/i.exec(one)?.[1]) < 512;
  return jvmArguments.some(isSized) ? [] : ['-Xmn128m'];
}

/** `first` leads the class path. */
export async function list(
  sandbox: StepSandbox,
  { folder, classPath }: Pick<Module, 'folder' | 'classPath'>,
  first: string[] = [],
): Promise<Listing> {
  const { work, scratch } = sandbox.folders;
  const path = [`${scratch}/runner-build`, ...first, classPathOf(sandbox, classPath)].join(':');
  const java = (options: string[], mainClass: string): string[] => [
    ...['sh', '-c', IN_FOLDER, 'perfbot', `${work}/${folder}`, 'java', `-Djava.io.tmpdir=${scratch}`],
    ...[...options, '-cp', path, `perfbot.${mainClass}`],
  ];
  const file = `${scratch}/listing-${randomUUID()}.json`;
  await sandbox.run({ command: [...java(['-XX:TieredStopAtLevel=1'], 'Listing'), file], env: {} });
  const { benchmarks, hints, ...versions } = listingSchema.parse(JSON.parse(await readText(sandbox, file)));
  const release = Number(versions.java.replace(/^1\./, ''));

  const options = [
    ...(release > 8 ? ['--add-opens=java.base/java.io=ALL-UNNAMED'] : []),
    // On one core the JVM would choose another collector than it does for the repository's users.
    ...(release < 26 ? ['-XX:+AlwaysActAsServerClassMachine'] : []),
    // The runner stays interpreted, so that the compilers work only for the benchmark.
    ...['-XX:CompileCommand=quiet', '-XX:CompileCommand=exclude,perfbot/*.*', '-XX:-UsePerfData'],
    `-Dperfbot.checkout=${work}`,
  ];
  return {
    benchmarks,
    runtime: [versions.vm, `JMH ${versions.jmh}`],
    programFor: (served, jvmArguments = []) => ({
      command: [
        ...java([...options, ...youngGeneration(jvmArguments), ...jvmArguments, ...hints], 'Launch'),
        ...new Set(served.map(classOf)),
      ],
      env: {},
    }),
    commandFor: (mainClass) => java(['-Djmh.ignoreLock=true'], mainClass),
  };
}
