import type { JobSandbox } from '@perfbot/sandbox';
import type { Method } from '../method.js';

/** Does the work with the sides on a core that nothing else uses meanwhile. */
export function onCore<Side extends { sandbox: JobSandbox }, Value>(
  sides: Side[],
  { cores, spareCores }: Pick<Method, 'cores' | 'spareCores'>,
  startsOnAll: boolean,
  work: (sides: Side[], narrow: () => Promise<void>) => Promise<Value>,
): Promise<Value> {
  if (!spareCores) return work(sides, cores.narrow);
  return spareCores.use(
    sides.map(({ sandbox }) => sandbox),
    startsOnAll,
    ({ sandboxes, narrow }) =>
      work(
        sides.map((side, index) => ({ ...side, sandbox: sandboxes[index] ?? side.sandbox })),
        narrow,
      ),
  );
}
