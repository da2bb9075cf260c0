// The titles of `each` and `for`.
import { format, inspect } from 'node:util';

const MAX_SHOWN = 40;

/** vitest 5 puts no quotes around a string. */
function show(value: unknown, hasTests: boolean): string {
  const text = hasTests && typeof value === 'string' ? value : inspect(value, { breakLength: Infinity, compact: true });
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN - 1)}…` : text;
}

function lookUp(items: unknown[], path: string, hasTests: boolean): string {
  const keys = path.split('.');
  const isIndex = /^\d+$/.test(keys[0] ?? '');
  const [first] = items;
  if (!isIndex && (typeof first !== 'object' || first === null || Array.isArray(first))) return `$${path}`;
  return show(
    keys.reduce((value, key) => (value as Record<string, unknown> | null)?.[key], isIndex ? items : first),
    hasTests,
  );
}

export function formatTitle(template: string, items: unknown[], index: number, hasTests: boolean): string {
  let next = 0;
  return template.replace(/%[sdjifoOc%#$]|\$([$\w.]+)/g, (mark, path?: string) => {
    if (path !== undefined) return lookUp(items, path, hasTests);
    if (mark === '%%') return '%';
    if (mark === '%#' || mark === '%$') return String(mark === '%#' ? index : index + 1);
    const item = items[next++];
    if (mark === '%s' && Array.isArray(item)) return String(item);
    return mark === '%o' || mark === '%O' ? inspect(item, { breakLength: Infinity }) : format(mark, item);
  });
}

/** The rows of a table that is written as a template: a line of headings, and then the values. */
export function rowsOfTable(strings: unknown[], values: unknown[]): object[] {
  const [headings = ''] = strings.join('').trim().split('\n');
  const keys = headings.replaceAll(' ', '').split('|');
  return Array.from({ length: Math.floor(values.length / keys.length) }, (_, row) =>
    Object.fromEntries(keys.map((key, column) => [key, values[row * keys.length + column]])),
  );
}
