// Runs tests inside their hooks, in vitest's order.
import { type Callback, hooksOf, type Leaf, type Node } from './tree.js';

type Work = () => Promise<void>;

const whenFinished: Callback[] = [];

export const onTestFinished = (hook: Callback): void => void whenFinished.unshift(hook);

async function inHooks(groups: Node[], kind: 'All' | 'Each', context: object, work: Work): Promise<void> {
  async function inner(): Promise<void> {
    const cleanUps: unknown[] = [];
    try {
      for (const hook of hooksOf(groups, `before${kind}`)) cleanUps.unshift(await hook(context));
      await work();
    } finally {
      for (const hook of [...hooksOf(groups, `after${kind}`).reverse(), ...cleanUps])
        if (typeof hook === 'function') await hook(context);
      for (const hook of whenFinished.splice(0)) await hook(context);
    }
  }
  const wrap =
    (rest: Work, hook: Callback): Work =>
    async () =>
      void (await hook(rest, context));
  await hooksOf(groups, `around${kind}`).reduceRight(wrap, inner)();
}

export const runTest = ({ node, groups }: Leaf, context: object): Promise<void> =>
  inHooks(groups, 'Each', context, async () => void (await node.fn?.(context)));

interface Visitor {
  /** Before a group's hooks. */
  enter(): void;
  run(test: Leaf): Promise<void>;
}

/** Calls `run` for each test, inside the hooks that its groups have for all of theirs. */
export async function runGroups(tests: Leaf[], visitor: Visitor, depth = 0): Promise<void> {
  visitor.enter();
  await inHooks(tests[0]?.groups.slice(depth, depth + 1) ?? [], 'All', {}, async () => {
    for (const next of new Set(tests.map(({ groups, node }) => groups[depth + 1] ?? node))) {
      const inside = tests.filter(({ groups, node }) => (groups[depth + 1] ?? node) === next);
      await (next.kind === 'group' ? runGroups(inside, visitor, depth + 1) : visitor.run(inside[0] as Leaf));
    }
  });
}
