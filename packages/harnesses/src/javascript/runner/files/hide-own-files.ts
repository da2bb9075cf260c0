// Compiled files lie beside their sources, where a file that loads all of its folder must not come upon them.
import fs, { type Dir, type Dirent } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

type Entry = string | Buffer | Dirent;
type Method = (...args: unknown[]) => unknown;

const OWN = /(^|[\\/])\.perfbot-[^\\/]*$/;

const isOwn = (entry: Entry | null): boolean => OWN.test(String(entry instanceof fs.Dirent ? entry.name : entry));
const shown = (entries: Entry[]): Entry[] => entries.filter((entry) => !isOwn(entry));

/** The libraries for globs read folders with these too. */
export function hideOwnFiles(): void {
  const { readdir, readdirSync } = fs as unknown as Record<'readdir' | 'readdirSync', Method>;
  const promised = fs.promises.readdir as Method;
  Object.assign(fs, {
    readdirSync: (...args: unknown[]) => shown(readdirSync(...args) as Entry[]),
    readdir(...args: unknown[]) {
      const done = args.pop() as Method;
      readdir(...args, (error: unknown, entries: Entry[]) => (error ? done(error) : done(null, shown(entries))));
    },
  });
  Object.assign(fs.promises, { readdir: async (...args: unknown[]) => shown((await promised(...args)) as Entry[]) });

  const { readSync, [Symbol.asyncIterator]: iterate } = fs.Dir.prototype;
  Object.assign(fs.Dir.prototype, {
    readSync(this: Dir) {
      let entry = readSync.call(this);
      while (isOwn(entry)) entry = readSync.call(this);
      return entry;
    },
    async *[Symbol.asyncIterator](this: Dir) {
      for await (const entry of iterate.call(this)) if (!isOwn(entry)) yield entry;
    },
  });
  syncBuiltinESMExports();
}
