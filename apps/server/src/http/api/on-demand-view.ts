import type { OnDemand } from '@perfbot/contracts/api';
import type { Context } from '../../context.js';
import { totalHoursInLastDay } from '../../machines/machine-planner.js';
import { toTime } from './views.js';

/** Anyone may see it, so it has nothing of a provider's settings. */
export function onDemandView({ settings, store }: Context): OnDemand | null {
  if (!settings.machines) return null;
  const { maxMachines, hoursPerDay, targets } = settings.machines;
  return {
    machines: store.machines.unremoved().map(({ name, target: { provider, tags }, state, createdAt }) => ({
      name,
      provider,
      tags,
      state: state === 'running' || state === 'removing' ? state : 'booting',
      createdAt: toTime(createdAt),
    })),
    maxMachines,
    hours: totalHoursInLastDay(store, Date.now()),
    hoursPerDay,
    targets: [...new Map(targets.map(({ target: { tags } }) => [tags.toSorted().join(), tags])).values()],
  };
}
