import type { ForgeKind } from './forge.js';
import { github } from './github/index.js';

export const FORGES: [ForgeKind, ...ForgeKind[]] = [github];

/** Of a repository, or of settings. */
export function kindOf({ forge }: { forge: string }): ForgeKind {
  const kind = FORGES.find(({ key }) => key === forge);
  if (!kind) throw new Error(`This perfbot knows no forge named ${forge}. Upgrade it.`);
  return kind;
}
