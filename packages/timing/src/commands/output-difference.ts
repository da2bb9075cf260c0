import type { Role, Side } from '@perfbot/contracts';

const MAX_SHOWN = 60;

/** A sentence with the first line in which two sides' outputs differ. */
export function describeDifference(outputs: Record<Role, string>, sides: Partial<Record<Role, Side>>): string {
  let at = 0;
  while (at < outputs.base.length && outputs.base[at] === outputs.head[at]) at++;
  const before = outputs.base.slice(0, at);
  const start = Math.max(before.lastIndexOf('\n') + 1, at - MAX_SHOWN / 2);
  const endsThere = [outputs.base, outputs.head].every((text) => (text[at] ?? '\n') === '\n');
  const quote = (role: Role): string => {
    const [, line = '', ending = ''] = /^([^\n]*)(\n?)/.exec(outputs[role].slice(start, start + MAX_SHOWN)) ?? [];
    // Escaped, or a difference in control characters or a line's end would not show.
    const shown = endsThere ? line + ending : line;
    return `${shown ? JSON.stringify(shown) : 'nothing'} on ${sides[role]?.label}`;
  };
  return `Line ${before.split('\n').length} of its output has ${quote('base')}, but ${quote('head')}. Check that both are right.`;
}
