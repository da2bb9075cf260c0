import { isDeepStrictEqual } from 'node:util';
import { applyRerun, type Command } from '@perfbot/command';
import type { Asked } from '../run-plan.js';

/** What `rerun` starts from. A run that no comment asked for has no address. */
export type Repeated = Omit<Asked, 'url'> & { url: string | null };

/** What a `rerun` at `url` comes to. */
export function askAgain(earlier: Repeated, typed: Command, url: string): Asked {
  const command = applyRerun(earlier.command, typed);
  const { repeats = earlier.url === null ? [] : [earlier.url] } = earlier;
  const changes = !isDeepStrictEqual(command, { ...earlier.command, at: null });
  return { command, url, repeats: changes ? [...repeats, url] : repeats };
}
