// Up to vitest 4, `bench` declares a benchmark, and few hooks are run.
import type { Benchmark } from '../../registry.js';
import type { Listing } from '../listing.js';
import { isIgnored, prepareTask, warnOfLoop } from './prepare-task.js';
import { hooksOf, type Leaf } from './tree.js';

async function prepare({ titles, node: { fn, options }, groups }: Leaf): Promise<Benchmark> {
  const file = groups.slice(0, 1);
  const cleanUps: unknown[] = [];
  for (const hook of hooksOf(file, 'beforeAll')) cleanUps.unshift(await hook({}));
  return prepareTask({ name: titles.at(-1) ?? '', fn, options, hooks: {} }, async () => {
    for (const hook of [...hooksOf(file, 'afterAll').reverse(), ...cleanUps])
      if (typeof hook === 'function') await hook({});
  });
}

export function listBenchmarks(leaves: Leaf[], listing: Listing): void {
  for (const leaf of leaves) {
    warnOfLoop(leaf.node.options, listing);
    for (const option of Object.keys(leaf.node.options).filter(isIgnored))
      listing.warn(`gives bench the option ${option}, which vitest ignores. So does perfbot.`);
    listing.add(leaf.titles, () => prepare(leaf));
  }
}
