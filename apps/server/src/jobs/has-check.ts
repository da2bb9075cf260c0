import type { Job } from '../store/index.js';

/** A snippet has no check run. Nor have bisections and backfills, which would put them on commits long past. */
export function hasCheck({ suite, origin }: Job): boolean {
  return suite !== null && origin !== 'bisect' && origin !== 'backfill';
}
