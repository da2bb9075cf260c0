import { IS_WINDOWS } from '@perfbot/sandbox';

/** Windows counts a process's CPU time only in coarse steps, and its context switches not at all. */
export const isCounted = ({ name }: { name: string }): boolean =>
  !IS_WINDOWS || !['cpu-time', 'context-switches'].includes(name);
