// The tree that `describe`, `test` and `bench` make.
import { formatTitle, rowsOfTable } from './titles.js';

export type Callback = (...args: unknown[]) => unknown;
type Marks = Record<string, unknown>;

export const HOOKS = ['aroundAll', 'beforeAll', 'afterAll', 'aroundEach', 'beforeEach', 'afterEach'] as const;
export type Hook = (typeof HOOKS)[number];

/** What `each` and `for` give in place of a title, which is written once it is known for which vitest the file is. */
export class TitleOfCase {
  constructor(readonly write: (hasTests: boolean) => string) {}
}

export interface Node {
  kind: 'group' | 'test' | 'bench';
  title: string | TitleOfCase;
  marks: Marks;
  /** A group's body, or the function of a test or benchmark. */
  fn: Callback | undefined;
  options: Record<string, unknown>;
  children: Node[];
  hooks: { name: Hook; fn: Callback }[];
}

export const hooksOf = (groups: Node[], name: Hook): Callback[] =>
  groups.flatMap(({ hooks }) => hooks.filter((hook) => hook.name === name).map(({ fn }) => fn));

const MARKS = ['skip', 'only', 'todo', 'concurrent', 'sequential', 'shuffle', 'fails'];

/** Makes `declare` callable as `describe.skip.each(cases)(title, body)` and the like. */
export function chainable(declare: (marks: Marks, ...args: unknown[]) => void, marks: Marks = {}): Callback {
  const call: Callback = (...args) => declare(marks, ...args);
  const marked = (mark: string): Callback => chainable(declare, { ...marks, [mark]: true });
  for (const mark of MARKS) Object.defineProperty(call, mark, { get: () => marked(mark) });

  const forCases =
    (maySpread: boolean) =>
    (table: unknown[], ...values: unknown[]) =>
    (title: unknown, ...rest: unknown[]): void => {
      const cases = values.length > 0 ? rowsOfTable(table, values) : table;
      const spreads = maySpread && cases.every(Array.isArray);
      for (const [index, one] of cases.entries()) {
        const items = Array.isArray(one) ? one : [one];
        const bind = (arg: unknown): unknown => {
          if (typeof arg !== 'function') return arg;
          // `for` passes a test's context on.
          return !maySpread && arg.length > 1
            ? (context: unknown) => arg(one, context)
            : () => arg(...(spreads ? items : [one]));
        };
        const write = (hasTests: boolean): string => formatTitle(String(title), items, index, hasTests);
        call(typeof title === 'string' ? new TitleOfCase(write) : title, ...rest.map(bind));
      }
    };
  return Object.assign(call, {
    skipIf: (condition: unknown) => (condition ? marked('skip') : call),
    runIf: (condition: unknown) => (condition ? call : marked('skip')),
    each: forCases(true),
    for: forCases(false),
    extend: () => marked('hasFixtures'),
  });
}

export interface Leaf {
  titles: string[];
  node: Node;
  /** The outermost first, which is the file. */
  groups: Node[];
  isSkipped: boolean;
}

/** A file is run for its benchmarks, or from vitest 5 for its tests. The other kind counts for nothing. */
export function leavesOf(file: Node, kind: 'bench' | 'test'): Leaf[] {
  const counted = ({ children }: Node): Node[] => children.filter((node) => [kind, 'group'].includes(node.kind));
  const hasOnly = (node: Node): boolean => Boolean(node.marks.only) || counted(node).some(hasOnly);
  const titleOf = ({ title }: Node): string => (typeof title === 'string' ? title : title.write(kind === 'test'));

  function leavesIn(group: Node, parents: Node[], areSkipped: boolean): Leaf[] {
    const [nodes, groups] = [counted(group), [...parents, group]];
    const isFocused = nodes.some(hasOnly);
    return nodes.flatMap((node) => {
      const { only, skip, todo } = node.marks;
      const isSkipped = areSkipped || (isFocused && !hasOnly(node)) || (!only && Boolean(skip || todo));
      if (node.kind === 'group') return leavesIn(node, groups, isSkipped);
      return [{ titles: [...groups.slice(1), node].map(titleOf), node, groups, isSkipped }];
    });
  }
  return leavesIn(file, [], false);
}
