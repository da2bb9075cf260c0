import type { Side } from '@perfbot/results';
import type { Role } from '../timing/pair.js';

const MAX_SHOWN = 60;

/** A sentence with the first line in which two sides' outputs differ. */
export function describeDifference(outputs: Record<Role, string>, sides: Partial<Record<Role, Side>>): string {
  let at = 0;
  while (at < outputs.base.length && outputs.base[at] === outputs.head[at]) at++;
  const before = outputs.base.slice(0, at);
  const start = Math.max(before.lastIndexOf('\n') + 1, at - MAX_SHOWN / 2);
  const quote = (role: Role): string => {
    const [line] = outputs[role].slice(start, start + MAX_SHOWN).split('\n');
    return `${line ? `"${line}"` : 'nothing'} on ${sides[role]?.label}`;
  };
  return `Line ${before.split('\n').length} of its output has ${quote('base')}, but ${quote('head')}. Check that both are right.`;
}
