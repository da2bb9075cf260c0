// This file lies as deep in `src` as the bundle does in `dist`, so the paths hold for both.
import { readFileSync } from 'node:fs';

/** A release adds `action`: its Action's repository and commit. */
export const MANIFEST: { version: string; action?: string } = JSON.parse(
  readFileSync(new URL('../package.json', import.meta.url), 'utf8'),
);

export const ASSETS = new URL('../assets/', import.meta.url);
