import { mkdir, readdir, readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Image, SandboxBackend } from './sandbox.js';
import { nameFor } from './trees.js';

/** A note for each image that perfbot has pulled, dated by its last use. No other image is ever removed. */
export class PulledImages {
  /** An image has been pulled since the last `shrink`. */
  hasGrown = false;

  constructor(
    private readonly dir: string,
    private readonly backend: SandboxBackend,
  ) {}

  async prepare(name: string, log: (line: string) => void, signal: AbortSignal): Promise<Image> {
    const image = await this.backend.prepare(name, log, signal);
    this.hasGrown ||= image.wasPulled;
    const note = join(this.dir, nameFor(name));
    await mkdir(this.dir, { recursive: true });
    if (image.wasPulled) await writeFile(note, `${image.bytes} ${name}`);
    else await utimes(note, new Date(), new Date()).catch(() => {});
    return image;
  }

  /** The one that was used last stays, however large it is. */
  async shrink(maxBytes: number, usedSince: number): Promise<void> {
    this.hasGrown = false;
    if (this.backend.kind !== 'docker') return;
    const notes = await Promise.all((await readdir(this.dir).catch(() => [])).map((file) => this.#read(file)));
    let kept = 0;
    for (const [place, { path, name, bytes, usedAt }] of notes
      .flat()
      .sort((a, b) => b.usedAt - a.usedAt)
      .entries()) {
      kept += bytes;
      const mustGo = usedAt < usedSince || (place > 0 && kept > maxBytes);
      if (mustGo && (await this.backend.removeImage(name))) await rm(path, { force: true });
    }
  }

  /** Empty where another worker has just removed it, or is writing it. */
  async #read(file: string): Promise<{ path: string; name: string; bytes: number; usedAt: number }[]> {
    const path = join(this.dir, file);
    const [text, found] = await Promise.all([readFile(path, 'utf8'), stat(path)]).catch(() => []);
    const [bytes, name] = text?.split(' ') ?? [];
    return name && found ? [{ path, name, bytes: Number(bytes), usedAt: found.mtimeMs }] : [];
  }
}
