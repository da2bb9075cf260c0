import { type Program, tryAgain } from '@perfbot/sandbox';
import type { BenchmarkProgram } from '../harness.js';

/** Each layout is linked once, for all of the program's benchmarks. */
export function withLayouts(program: Program, relink: Required<BenchmarkProgram>['relink']): BenchmarkProgram {
  const layouts = new Map<number, Promise<Program>>();
  return {
    ...program,
    relink(sandbox, seed) {
      const layout =
        layouts.get(seed) ??
        tryAgain(
          () => relink(sandbox, seed),
          () => {},
        );
      layouts.set(seed, layout);
      return layout;
    },
  };
}

/** The variables win over the program's own, in every layout. */
export function withVariables({ relink, ...program }: BenchmarkProgram, variables: Program['env']): BenchmarkProgram {
  const add = ({ command, env }: Program): Program => ({ command, env: { ...env, ...variables } });
  return { ...add(program), ...(relink && { relink: (sandbox, seed) => relink(sandbox, seed).then(add) }) };
}
