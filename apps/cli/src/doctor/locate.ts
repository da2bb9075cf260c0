import { parseYaml } from '@perfbot/config';
import { isNode, LineCounter, visit } from 'yaml';

/** Begins a message about a value somewhere under the keys, as the configuration's own messages begin. */
export type Locate = (keys: string[], value: string) => string;

export function locator(file: string, text: string): Locate {
  const lineCounter = new LineCounter();
  const document = parseYaml(text, { lineCounter, schema: 'failsafe' });
  return (keys, value) => {
    // Keys that come from an anchor are not where the path leads.
    const nearest = keys.map((_, count) => document.getIn(keys.slice(0, keys.length - count), true)).find(isNode);
    let offset = nearest?.range?.[0] ?? 0;
    visit(nearest ?? null, {
      Scalar(role, node) {
        if (role === 'key' || String(node.value).replace(/^(\.\/)+/, '') !== value) return undefined;
        offset = node.range?.[0] ?? offset;
        return visit.BREAK;
      },
    });
    return `${file}, line ${lineCounter.linePos(offset).line}: ${keys.join('.')}:`;
  };
}
