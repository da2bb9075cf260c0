// The tree that `describe` and `bench` make.
import { formatTitle, rowsOfTable } from './vitest-titles.js';

export type Callback = (...args: unknown[]) => unknown;
type Marks = Record<string, unknown>;

export interface Node {
  title: string;
  marks: Marks;
  /** A group's body, or a benchmark's function. */
  fn: Callback | undefined;
  options: Record<string, unknown>;
  /** Null for a benchmark. */
  children: Node[] | null;
}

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
        const bind = (arg: unknown): unknown =>
          typeof arg === 'function' ? () => arg(...(spreads ? items : [one])) : arg;
        call(typeof title === 'string' ? formatTitle(title, items, index) : title, ...rest.map(bind));
      }
    };
  return Object.assign(call, {
    skipIf: (condition: unknown) => (condition ? marked('skip') : call),
    runIf: (condition: unknown) => (condition ? call : marked('skip')),
    each: forCases(true),
    for: forCases(false),
    extend: () => call,
  });
}

const hasOnly = ({ marks, children }: Node): boolean => Boolean(marks.only) || (children ?? []).some(hasOnly);

export interface Leaf {
  titles: string[];
  node: Node;
  isSkipped: boolean;
}

export function leavesOf(nodes: Node[], parents: string[] = [], areSkipped = false): Leaf[] {
  const isFocused = nodes.some(hasOnly);
  return nodes.flatMap((node) => {
    const { only, skip, todo } = node.marks;
    const isSkipped = areSkipped || (isFocused && !hasOnly(node)) || (!only && Boolean(skip || todo));
    const titles = [...parents, node.title];
    return node.children ? leavesOf(node.children, titles, isSkipped) : [{ titles, node, isSkipped }];
  });
}
