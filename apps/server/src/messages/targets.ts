import { table } from '@perfbot/bot';
import { formatTarget } from '@perfbot/command';
import { serves } from '@perfbot/contracts/worker';
import { inlineCode } from '@perfbot/report';
import { type Fleet, knownTagSets } from '../jobs/fleet.js';

const MAX_ROWS = 40;

export function unservedTargets(refused: string[][], fleet: Fleet): string {
  const names = [...new Set(refused.map((target) => inlineCode(`-${formatTarget(target)}`)))].join(' or ');
  return `No worker here serves ${names}, so nothing runs there.\n\n${targetTable(fleet)}`;
}

/** Every kind of machine that this installation has. */
export function targetTable(fleet: Fleet): string {
  const all = knownTagSets(fleet);
  const kinds = [...new Map(all.map((tags) => [formatTarget(tags.toSorted()), tags])).values()];
  if (kinds.length === 0) return 'No worker has connected yet.';
  const rows = kinds.slice(0, MAX_ROWS).map((tags) => {
    const present = fleet.workers.filter((worker) => worker.isPresent && serves(worker.tagSets, tags)).length;
    const workers = [...(present > 0 ? [present] : []), ...(serves(fleet.onDemand, tags) ? ['on demand'] : [])];
    return [tags.map(inlineCode).join(' '), workers.join(', and ') || 'away'];
  });
  return [
    'These targets exist. Use any one tag of a row, or join several with `_`.',
    table(['Tags', 'Workers'], rows),
    ...(kinds.length > MAX_ROWS ? [`And ${kinds.length - MAX_ROWS} more.`] : []),
  ].join('\n\n');
}
