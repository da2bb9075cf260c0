import { distinctLabels, refuseTooMany } from '../registry.js';

export type Args = Record<string, unknown>;
export type Body = (...args: unknown[]) => unknown;

function steps(first: number, last: number, next: (value: number) => number): number[] {
  const values: number[] = [];
  for (let value = first; value < last; value = next(value)) refuseTooMany(values.push(value));
  return [...values, last];
}

/** What mitata's `bench` returns. */
export class Trial {
  title: string;
  hasInnerGc = false;
  readonly body: Body;
  readonly groups: string[];
  private readonly lists = new Map<string, unknown[]>();

  constructor(title: string, body: Body, groups: string[]) {
    if (typeof body !== 'function') throw new TypeError('bench needs a function');
    this.title = title;
    this.body = body;
    this.groups = groups;
  }

  name(title: string): this {
    this.title = title;
    return this;
  }

  gc(when: unknown = 'once'): this {
    this.hasInnerGc = when === 'inner';
    return this;
  }

  // These three only style mitata's own table.
  highlight = (): this => this;
  compact = (): this => this;
  baseline = (): this => this;

  range(name: string, first: number, last: number, factor = 8): this {
    return this.args(
      name,
      steps(first, last, (value) => value * factor),
    );
  }

  dense_range(name: string, first: number, last: number, step = 1): this {
    return this.args(
      name,
      steps(first, last, (value) => value + step),
    );
  }

  args(name: unknown, values?: unknown): this {
    const isUnnamed = name === null || Array.isArray(name);
    const lists = isUnnamed ? { x: name } : typeof name === 'string' ? { [name]: values } : (name as Args);
    for (const [key, list] of Object.entries(lists)) {
      if (Array.isArray(list)) this.lists.set(key, list);
      else if (list === null || list === undefined) this.lists.delete(key);
      else throw new TypeError(`The values of ${key} must be a list`);
    }
    return this;
  }

  /** One for each combination of arguments. Those that the title doesn't mention follow it, to tell the cases apart. */
  cases(): { title: string; args: Args }[] {
    let all = [{ title: this.title, args: {} as Args, labels: [] as string[] }];
    for (const [key, list] of this.lists) {
      refuseTooMany(all.length * list.length);
      const [mark, shown, earlier] = [`$${key}`, distinctLabels(list), all];
      all = list.flatMap((value, index) =>
        earlier.map(({ title, args, labels }) => ({
          title: title.replaceAll(mark, () => (typeof value === 'function' ? (shown[index] ?? '') : String(value))),
          args: { ...args, [key]: value },
          labels: title.includes(mark) || list.length === 1 ? labels : [...labels, `${key}: ${shown[index]}`],
        })),
      );
    }
    return all.map(({ title, args, labels }) => ({
      title: labels.length > 0 ? `${title}(${labels.join(', ')})` : title,
      args,
    }));
  }
}
