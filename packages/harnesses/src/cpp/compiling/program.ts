import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { StepSandbox } from '@perfbot/sandbox';
import { withLayouts } from '../../common/benchmark-program.js';
import { shell } from '../../common/shell.js';
import type { BenchmarkProgram } from '../../harness.js';
import { commandLine, runAll } from '../building/commands.js';
import { type Link, linkLine } from '../building/links.js';
import type { Sliced } from '../building/manifest.js';
import { outputsProgramOf } from '../building/watch-outputs.js';
import { layoutScript, randomFor } from './layout-script.js';

/** The allocator keeps no list of its own for a block of this size or more, and a page is all that matters. */
const HEAP_SHIFT = { least: 2048, range: 4096 };

const sonameOf = ({ before, output }: Link): string =>
  before.flatMap((word) => /^-Wl,-soname,(.*)/.exec(word)?.[1] ?? [])[0] ?? posix.basename(output);

/** The executable with the runner. In each layout it has its own copies of the repository's shared libraries. */
export function programOf({ link, libraries, givesValues }: Sliced): BenchmarkProgram {
  const env: Record<string, string> = givesValues ? { PERFBOT_OUTPUTS_PROGRAM: outputsProgramOf(link) } : {};
  const functions = new Map<Link, string[]>();

  async function relinkLine(
    sandbox: StepSandbox,
    one: Link,
    seed: number,
    folder: string,
    output: string,
  ): Promise<string> {
    const names =
      functions.get(one) ??
      (await shell(sandbox, 'nm --defined-only "$1"', one.output)).match(/(?<= [tTW] )\S+/g) ??
      [];
    functions.set(one, names);
    const script = await sandbox.write(`layout-${randomUUID()}.ld`, layoutScript(names, seed));
    const [driver = '', ...rest] = one.before;
    const first = ['-Xlinker', '-rpath', '-Xlinker', folder];
    // A launcher, such as ccache, may come before the compiler.
    const at = Math.max(
      0,
      rest.findIndex((word) => word.startsWith('-') || /\.o$|^@/.test(word)),
    );
    const before = [driver, ...rest.slice(0, at), ...first, ...rest.slice(at), '-Wl,-S', '-T', script];
    return `mkdir -p ${commandLine([folder])} && ${linkLine({ ...one, before, output })}`;
  }

  return withLayouts({ command: [link.output], env }, async (sandbox, seed) => {
    // The executable stays beside the original, where it may look for its files.
    const [output, folder] = [`${link.output}-${seed}`, `${link.output}-${seed}.libraries`];
    const lines = [await relinkLine(sandbox, link, seed, folder, output)];
    for (const one of libraries) lines.push(await relinkLine(sandbox, one, seed, folder, `${folder}/${sonameOf(one)}`));
    await runAll(sandbox, lines);
    const shift = HEAP_SHIFT.least + Math.floor(HEAP_SHIFT.range * randomFor(seed, 'heap'));
    return { command: [output], env: { ...env, PERFBOT_HEAP_SHIFT: String(shift) } };
  });
}
