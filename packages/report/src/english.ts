export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a`, `a and b`, `a, b and c`, or `a, b, c and 4 more`. */
export function listOf<Item>(items: Item[], show: (item: Item) => string, max = items.length): string {
  const shown = items.slice(0, max).map(show);
  if (items.length > max) shown.push(`${formatCount(items.length - max)} more`);
  const last = shown.pop() ?? '';
  return shown.length === 0 ? last : `${shown.join(', ')} and ${last}`;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
