import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

export const ASSET_TYPES = { 'app.js': 'text/javascript', 'app.css': 'text/css', 'icon.svg': 'image/svg+xml' };
export type AssetName = keyof typeof ASSET_TYPES;

interface Asset {
  bytes: Buffer;
  /** In its address, so that browsers may keep it for ever. */
  version: string;
}

/** The files that `apps/web` builds. */
export class Assets {
  readonly #read = new Map<AssetName, Asset>();

  get(name: AssetName): Asset {
    let asset = this.#read.get(name);
    if (!asset) {
      const bytes = readFileSync(new URL(`../../../../web/dist/${name}`, import.meta.url));
      asset = { bytes, version: createHash('sha256').update(bytes).digest('hex').slice(0, 12) };
      this.#read.set(name, asset);
    }
    return asset;
  }
}
