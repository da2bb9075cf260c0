import type { ServerSettings } from '../settings.js';
import { counted } from './formatting.js';

const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export function expiryDate({ keepDays }: ServerSettings, now: number): string {
  return dateOf(now + keepDays * 86_400_000);
}

export function filesExpired({ keepDays, name }: ServerSettings, removedAt: number): string {
  return (
    `This job's files were removed on ${dateOf(removedAt)}. They are kept for ${counted(keepDays, 'day')}, or less when ` +
    `room is short. To measure again, comment @${name} rerun in its thread.`
  );
}
