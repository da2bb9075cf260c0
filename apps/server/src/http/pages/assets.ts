import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export const ASSET_TYPES = { 'app.js': 'text/javascript', 'app.css': 'text/css', 'icon.svg': 'image/svg+xml' };
export type AssetName = keyof typeof ASSET_TYPES;

/** The version is in its address, so that browsers may keep it for ever. */
type Asset = { bytes: Buffer; version: string };

const read: Partial<Record<AssetName, Asset>> = {};

/** One of the files that `apps/web` builds. */
export function assetOf(name: AssetName): Asset {
  const bytes = read[name]?.bytes ?? readFileSync(new URL(`../../../../web/dist/${name}`, import.meta.url));
  read[name] ??= { bytes, version: createHash('sha256').update(bytes).digest('hex').slice(0, 12) };
  return read[name];
}
